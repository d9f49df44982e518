add_library(torchenum_commands STATIC
  commands/check.cc
  commands/diff.cc
  commands/export.cc
  commands/health.cc
  commands/history.cc
  commands/key_set.cc
  commands/list.cc
  commands/lookup.cc
  commands/releases.cc
  commands/search.cc
  commands/translate.cc
  copied_table.cc
  embedded_connection.cc
  lookup_stream.cc
  mirror_file.cc
  output.cc)
target_link_libraries(torchenum_commands PUBLIC torchenum::client torchenum_catalog torchenum_check_report)

add_executable(torchenum connect.cc main.cc)
target_compile_definitions(torchenum PRIVATE TORCHENUM_VERSION="${PROJECT_VERSION}")
target_link_libraries(torchenum PRIVATE torchenum_commands torchenum_tls CLI11::CLI11)
install(TARGETS torchenum)
