cmake_minimum_required(VERSION 3.24)
project(torchenum VERSION 1.0.0 LANGUAGES C CXX)

# A project that pulls this one in gets the client library alone, and needs only gRPC.
option(TORCHENUM_BUILD_PROGRAMS "Build the server and the CLI" ${PROJECT_IS_TOP_LEVEL})
option(TORCHENUM_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TORCHENUM_BUILD_IMPORTER "Build torchenum-import, if libclang is found" ON)
option(TORCHENUM_BUILD_FUZZERS "Build the fuzzers, which need Clang" OFF)
option(TORCHENUM_USE_TCMALLOC "Link the server with tcmalloc, which speeds gRPC up" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion
                      -Wno-missing-field-initializers)
endif()

include(GNUInstallDirs)
include(cmake/torchenum-dependencies.cmake)
include(cmake/protos.cmake)

add_subdirectory(proto)
add_subdirectory(catalog/table)
add_subdirectory(client)

if(TORCHENUM_BUILD_PROGRAMS)
  find_package(CLI11 CONFIG REQUIRED)
  add_subdirectory(catalog)
  add_subdirectory(tls)
  add_subdirectory(server)
  add_subdirectory(cli)
  if(TORCHENUM_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()

include(cmake/package.cmake)
