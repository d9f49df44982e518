#include "server/server.h"

#include <chrono>
#include <memory>

#include "catalog/request_limits.h"
#include "catalog/status_macros.h"
#include "grpcpp/ext/proto_server_reflection_plugin.h"
#include "grpcpp/health_check_service_interface.h"
#include "grpcpp/impl/service_type.h"
#include "grpcpp/security/server_credentials.h"
#include "grpcpp/server.h"
#include "grpcpp/server_builder.h"
#include "server/address.h"
#include "server/service.h"
#include "spdlog/spdlog.h"

namespace torchenum::server {

absl::Status Serve(const catalog::Catalog& catalog, const Options& options,
                   const std::function<void()>& wait_for_stop) {
  ASSIGN_OR_RETURN(ListenAddress address, CheckListenAddress(options.listen));
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();

  const std::unique_ptr<grpc::Service> service = MakeService(catalog);
  grpc::ServerBuilder builder;
  builder.RegisterService(service.get());
  builder.AddListeningPort(address.ToString(), grpc::InsecureServerCredentials(), &address.port);
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.SetMaxReceiveMessageSize(catalog::kMaxRequestBytes);
  builder.SetMaxSendMessageSize(catalog::kMaxReplyBytes);
  const std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
  if (server == nullptr) return absl::UnavailableError("cannot listen on " + options.listen);
  server->GetHealthCheckService()->SetServingStatus("torchenum.v1.EnumService", true);
  spdlog::info("listening on {}", address.ToString());

  wait_for_stop();
  server->GetHealthCheckService()->Shutdown();
  server->Shutdown(std::chrono::system_clock::now() + std::chrono::seconds(5));
  return absl::OkStatus();
}

}  // namespace torchenum::server
