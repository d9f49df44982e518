find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

add_library(test_support STATIC
  support/certificates.cc
  support/files.cc
  support/fixtures.cc
  support/process.cc
  support/raw_client.cc
  support/sockets.cc
  support/test_server.cc)
target_link_libraries(test_support PUBLIC torchenum_commands torchenum_stubs GTest::gmock)
# Optimising the tests would take longer than running them.
target_compile_options(test_support PUBLIC -O0)
target_compile_definitions(test_support PRIVATE
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")

add_executable(unit_tests
  unit/batch_test.cc
  unit/catalog_test.cc
  unit/client_test.cc
  unit/copied_table_test.cc
  unit/key_set_test.cc
  unit/list_test.cc
  unit/lookup_test.cc
  unit/methods_test.cc
  unit/mirror_test.cc
  unit/release_file_test.cc
  unit/releases_test.cc
  unit/reply_budget_test.cc
  unit/spelling_test.cc
  unit/translate_test.cc)
target_link_libraries(unit_tests PRIVATE
  test_support torchenum_methods GTest::gmock_main)
gtest_discover_tests(unit_tests DISCOVERY_MODE PRE_TEST PROPERTIES LABELS unit TIMEOUT 120)

add_executable(e2e_tests
  e2e/check_test.cc
  e2e/cli_test.cc
  e2e/compatibility_test.cc
  e2e/consumer_test.cc
  e2e/custom_release_test.cc
  e2e/docs_test.cc
  e2e/export_test.cc
  e2e/grpcurl_test.cc
  e2e/observability_test.cc
  e2e/overload_test.cc
  e2e/remote_client_test.cc
  e2e/replicas_test.cc
  e2e/server_test.cc
  e2e/stream_test.cc
  e2e/tls_test.cc)
target_link_libraries(e2e_tests PRIVATE test_support GTest::gmock_main)
add_dependencies(e2e_tests torchenum torchenum-server quickstart)
target_compile_definitions(e2e_tests PRIVATE PROTOC="$<TARGET_FILE:protobuf::protoc>")
if(TARGET torchenum-import)
  target_sources(e2e_tests PRIVATE e2e/importer_test.cc)
  add_dependencies(e2e_tests torchenum-import)
endif()
gtest_discover_tests(e2e_tests DISCOVERY_MODE PRE_TEST PROPERTIES LABELS e2e TIMEOUT 900)

# It measures, so CTest leaves it to `./run stress`.
add_executable(stress stress/main.cc stress/availability.cc stress/cost.cc stress/memory.cc)
target_link_libraries(stress PRIVATE test_support)
add_dependencies(stress torchenum torchenum-server)

add_subdirectory(bench)
add_subdirectory(fuzz)

# The README's example. The consumer tests also build it as a project of its own, with this
# build's toolchain and, since conda-forge's abseil only links that way, with NDEBUG.
add_executable(quickstart consumer/quickstart.cc)
target_link_libraries(quickstart PRIVATE torchenum::client)
file(CONFIGURE OUTPUT toolchain_cache.cmake CONTENT [[
set(CMAKE_CXX_COMPILER "@CMAKE_CXX_COMPILER@" CACHE STRING "")
set(CMAKE_CXX_FLAGS "@CMAKE_CXX_FLAGS@ -DNDEBUG" CACHE STRING "")
set(CMAKE_PREFIX_PATH "@CMAKE_PREFIX_PATH@" CACHE STRING "")
]] @ONLY)
