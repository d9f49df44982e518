add_library(torchenum_commands STATIC
  commands/health.cc
  commands/list.cc
  commands/lookup.cc
  embedded_connection.cc
  number.cc
  output.cc)
target_link_libraries(torchenum_commands PUBLIC torchenum::client torchenum_catalog)

add_executable(torchenum connect.cc main.cc)
target_compile_definitions(torchenum PRIVATE TORCHENUM_VERSION="${PROJECT_VERSION}")
target_link_libraries(torchenum PRIVATE torchenum_commands torchenum_tls CLI11::CLI11)
install(TARGETS torchenum)
