add_library(torchenum_client STATIC batch.cc client.cc connection.cc grpc_connection.cc mirrors.cc)
add_library(torchenum::client ALIAS torchenum_client)
set_target_properties(torchenum_client PROPERTIES EXPORT_NAME client)
target_compile_features(torchenum_client PUBLIC cxx_std_17)
target_include_directories(torchenum_client PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(torchenum_client
  PUBLIC torchenum_messages torchenum_mirrors torchenum_table absl::span absl::status absl::statusor
  PRIVATE torchenum_stubs absl::cord absl::strings absl::time gRPC::grpc++)

install(TARGETS torchenum_client
        EXPORT torchenum-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/ TYPE INCLUDE)
