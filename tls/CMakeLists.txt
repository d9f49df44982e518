find_package(OpenSSL REQUIRED)

add_library(torchenum_tls STATIC check_files.cc)
target_include_directories(torchenum_tls PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(torchenum_tls PUBLIC absl::status PRIVATE absl::strings OpenSSL::SSL)
