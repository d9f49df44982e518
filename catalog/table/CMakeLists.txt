# The server and the client's LocalTable share this, so that they cannot answer differently.
add_library(torchenum_table STATIC enum_table.cc)
target_include_directories(torchenum_table PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(torchenum_table PUBLIC absl::flat_hash_map absl::strings)

install(TARGETS torchenum_table
        EXPORT torchenum-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/ TYPE INCLUDE)
