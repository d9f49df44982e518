find_package(spdlog CONFIG REQUIRED)

torchenum_proto_library(torchenum_health MESSAGES health.proto)

# The RPCs as functions from bytes to bytes, with no gRPC in them.
add_library(torchenum_methods STATIC methods.cc)
target_link_libraries(torchenum_methods PUBLIC torchenum_catalog)

add_executable(torchenum-server
  address.cc
  flags.cc
  logging.cc
  main.cc
  server.cc
  service.cc
  status.cc)
target_compile_definitions(torchenum-server PRIVATE TORCHENUM_VERSION="${PROJECT_VERSION}")
target_link_libraries(torchenum-server PRIVATE
  torchenum_methods torchenum_stubs
  # No code calls these. They are linked whole so that reflection can describe them.
  $<LINK_LIBRARY:WHOLE_ARCHIVE,torchenum_health,torchenum_mirrors>
  absl::synchronization CLI11::CLI11 gRPC::grpc++ gRPC::grpc++_reflection spdlog::spdlog)
if(TARGET absl::log_sink_registry)
  target_link_libraries(torchenum-server PRIVATE absl::log_initialize absl::log_sink_registry)
endif()
install(TARGETS torchenum-server)
