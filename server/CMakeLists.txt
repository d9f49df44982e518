find_package(prometheus-cpp CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)

torchenum_proto_library(torchenum_health MESSAGES health.proto)

# The parts with no gRPC in them, which are tested and fuzzed without a socket.
add_library(torchenum_methods STATIC methods.cc reply_budget.cc)
target_link_libraries(torchenum_methods PUBLIC torchenum_catalog)

add_executable(torchenum-server
  address.cc
  credentials.cc
  flags.cc
  library_logs.cc
  logging.cc
  main.cc
  metrics.cc
  server.cc
  service.cc
  status.cc)
target_compile_definitions(torchenum-server PRIVATE TORCHENUM_VERSION="${PROJECT_VERSION}")

# Debian ships gRPC as archives too. Linked in, it reaches its thread-local state without the dynamic
# loader, which makes a call a sixth cheaper. The shared libraries are then left unused.
if(gRPC_VERSION VERSION_EQUAL 1.51.1 AND EXISTS ${gRPC_DIR}/../../libgrpc.a)
  foreach(name grpc++_reflection grpc++ grpc address_sorting upb gpr)
    list(APPEND grpc_archives ${gRPC_DIR}/../../lib${name}.a)
  endforeach()
endif()
target_link_options(torchenum-server PRIVATE LINKER:--as-needed)
target_link_libraries(torchenum-server PRIVATE
  torchenum_methods torchenum_stubs torchenum_tls ${grpc_archives}
  # No code calls these. They are linked whole so that reflection can describe them.
  $<LINK_LIBRARY:WHOLE_ARCHIVE,torchenum_health,torchenum_mirrors>
  absl::synchronization CLI11::CLI11 gRPC::grpc++ gRPC::grpc++_reflection prometheus-cpp::pull
  spdlog::spdlog)
if(gRPC_VERSION VERSION_GREATER_EQUAL 1.65)
  target_compile_definitions(torchenum-server PRIVATE TORCHENUM_LIBRARIES_LOG_THROUGH_ABSEIL)
  target_link_libraries(torchenum-server PRIVATE
    absl::log_globals absl::log_initialize absl::log_sink_registry)
endif()
if(TORCHENUM_USE_TCMALLOC)
  find_library(TCMALLOC_LIBRARY tcmalloc_minimal REQUIRED)
  target_link_libraries(torchenum-server PRIVATE ${TCMALLOC_LIBRARY})
  target_compile_definitions(torchenum-server PRIVATE TORCHENUM_USE_TCMALLOC)
endif()
install(TARGETS torchenum-server)
