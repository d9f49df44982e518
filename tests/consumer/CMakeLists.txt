# A project of a user's own, which takes torchenum from an install or from git.
cmake_minimum_required(VERSION 3.24)
project(quickstart LANGUAGES C CXX)

if(TORCHENUM_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(torchenum GIT_REPOSITORY ${TORCHENUM_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(torchenum)
else()
  find_package(torchenum REQUIRED)
endif()

add_executable(quickstart quickstart.cc)
target_link_libraries(quickstart PRIVATE torchenum::client)
