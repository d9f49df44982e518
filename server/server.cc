#include "server/server.h"

#include <chrono>
#include <memory>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "catalog/request_limits.h"
#include "catalog/status_macros.h"
#include "grpcpp/ext/proto_server_reflection_plugin.h"
#include "grpcpp/grpcpp.h"
#include "grpcpp/health_check_service_interface.h"
#include "grpcpp/impl/service_type.h"
#include "grpcpp/version_info.h"
#include "server/address.h"
#include "server/credentials.h"
#include "server/metrics.h"
#include "server/service.h"
#include "spdlog/spdlog.h"

namespace torchenum::server {
namespace {

// 1.83 is the oldest version seen to be free of the faults that docs/operations.md lists.
constexpr bool kGrpcHasKnownFaults = GRPC_CPP_VERSION_MAJOR == 1 && GRPC_CPP_VERSION_MINOR < 83;

// gRPC keeps a read buffer as large as a connection's greatest burst, and counts it as transport
// bytes. This many full batches of values, from each of 50 connections, stay within those.
constexpr int kCallsPerConnection = 32;
constexpr size_t kTransportBytes = 128 << 20;
constexpr int kReflectionThreads = 16;  // Reflection takes a thread for each open stream.

int Milliseconds(double seconds) { return static_cast<int>(seconds * 1000); }

void SetLimits(const Options& options, grpc::ServerBuilder& builder) {
  builder.SetMaxReceiveMessageSize(catalog::kMaxRequestBytes);
  builder.SetMaxSendMessageSize(catalog::kMaxReplyBytes);
  builder.SetResourceQuota(
      grpc::ResourceQuota().Resize(kTransportBytes).SetMaxThreads(kReflectionThreads));
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, kCallsPerConnection);

  const int idle = Milliseconds(options.idle_timeout_seconds);
  builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS, idle);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_IDLE_MS, idle);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_MS,
                             Milliseconds(options.connection_age_seconds));
  builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_GRACE_MS, idle);  // Ends stalled calls.
}

// A server with health and reflection, and `service` unless that is null. Sets the port it got.
absl::StatusOr<std::unique_ptr<grpc::Server>> Start(
    ListenAddress& address, const std::shared_ptr<grpc::ServerCredentials>& credentials,
    grpc::Service* service, const Options& options) {
  const std::string asked = address.ToString();
  grpc::ServerBuilder builder;
  if (service != nullptr) builder.RegisterService(service);
  builder.AddListeningPort(asked, credentials, &address.port);
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);  // Nothing serves what it records.
  SetLimits(options, builder);
  std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
  if (server == nullptr) return absl::UnavailableError("cannot listen on " + asked);
  server->GetHealthCheckService()->SetServingStatus("torchenum.v1.EnumService", true);
  return server;
}

// In order, so that the health port goes on saying NOT_SERVING while the calls finish.
void Stop(const std::vector<std::unique_ptr<grpc::Server>>& servers, double grace_seconds) {
  for (const auto& server : servers) server->GetHealthCheckService()->Shutdown();
  // Calls get most of the grace. Cancelling the rest and exiting take what is left.
  const auto deadline = std::chrono::system_clock::now() +
                        std::chrono::milliseconds(Milliseconds(0.8 * grace_seconds));
  for (const auto& server : servers) server->Shutdown(deadline);
}

}  // namespace

absl::Status Serve(const catalog::Catalog& catalog, const Options& options,
                   const std::function<void()>& wait_for_stop) {
  // Debian's abseil is built with this debugging aid on, and it tracks every lock of gRPC's.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  Metrics metrics(grpc::Version());
  const std::unique_ptr<grpc::Service> service = MakeService(catalog, metrics);
  std::vector<std::unique_ptr<grpc::Server>> servers;

  ASSIGN_OR_RETURN(ListenAddress address, CheckListenAddress(options.listen));
  ASSIGN_OR_RETURN(const auto credentials, MakeCredentials(options));
  ASSIGN_OR_RETURN(servers.emplace_back(), Start(address, credentials, service.get(), options));
  if (!options.health_listen.empty()) {
    ASSIGN_OR_RETURN(ListenAddress health, CheckListenAddress(options.health_listen));
    ASSIGN_OR_RETURN(servers.emplace_back(),
                     Start(health, grpc::InsecureServerCredentials(), nullptr, options));
    spdlog::info("health on {}", health.ToString());
  }
  if (!options.metrics_listen.empty()) {
    ASSIGN_OR_RETURN(ListenAddress exposed, CheckListenAddress(options.metrics_listen));
    RETURN_IF_ERROR(metrics.Expose(exposed));
    spdlog::info("metrics on {}", exposed.ToString());
  }
  if (kGrpcHasKnownFaults && !address.loopback_only) {
    spdlog::warn(
        "gRPC {} has known faults that a remote caller can trigger; deploy the image instead",
        grpc::Version());
  }
  spdlog::info("listening on {}{}", address.ToString(),
               options.tls_cert.empty() ? "" : " with TLS");

  wait_for_stop();
  Stop(servers, options.shutdown_grace_seconds);
  return absl::OkStatus();
}

}  // namespace torchenum::server
