file(GLOB release_files CONFIGURE_DEPENDS data/releases/*.txtpb)
file(GLOB notes_files CONFIGURE_DEPENDS data/notes/*.txtpb)
add_custom_command(
  OUTPUT builtin_data.cc
  COMMAND ${CMAKE_COMMAND} -DPROTOC=$<TARGET_FILE:protobuf::protoc>
          -DPROTO_DIR=${PROJECT_SOURCE_DIR}/proto
          "-DRELEASE_FILES=${release_files}" "-DNOTES_FILES=${notes_files}"
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_data.cmake
  DEPENDS embed_data.cmake ${release_files} ${notes_files} torchenum_catalog_schema
  COMMENT "Embedding catalog/data"
  VERBATIM)

add_library(torchenum_catalog STATIC
  builtin_data.cc
  catalog.cc
  check_notes.cc
  describe.cc
  failure.cc
  find_constant.cc
  find_enum.cc
  find_release.cc
  handlers/batch.cc
  handlers/diff.cc
  handlers/encoded.cc
  handlers/key_set.cc
  handlers/list.cc
  handlers/lookup.cc
  handlers/search.cc
  handlers/translate.cc
  handlers/warnings.cc
  lineage.cc
  load.cc
  names.cc
  number.cc
  paging.cc
  release_file.cc
  release_runs.cc
  spelling.cc
  suggest.cc
  text_file.cc
  version.cc)
target_include_directories(torchenum_catalog PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(torchenum_catalog PUBLIC
  torchenum_catalog_schema torchenum_messages torchenum_table
  absl::base absl::cord absl::flat_hash_map absl::span absl::status absl::statusor absl::strings)

if(TORCHENUM_BUILD_IMPORTER)
  add_subdirectory(import)
endif()
