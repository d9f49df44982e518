add_library(torchenum_commands STATIC
  commands/diff.cc
  commands/export.cc
  commands/health.cc
  commands/history.cc
  commands/list.cc
  commands/lookup.cc
  commands/releases.cc
  embedded_connection.cc
  mirror_file.cc
  number.cc
  output.cc)
target_link_libraries(torchenum_commands PUBLIC torchenum::client torchenum_catalog)

add_executable(torchenum connect.cc main.cc)
target_compile_definitions(torchenum PRIVATE TORCHENUM_VERSION="${PROJECT_VERSION}")
target_link_libraries(torchenum PRIVATE torchenum_commands torchenum_tls CLI11::CLI11)
install(TARGETS torchenum)
