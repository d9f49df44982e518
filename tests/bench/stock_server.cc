// The peer of the benchmark: gRPC's callback API with its default settings, as a tutorial would use
// it. It gives torchenum's own replies for ScalarType, made beforehand, and has no limits or
// metrics.

#include <vector>

#include "catalog/load.h"
#include "cli/embedded_connection.h"
#include "grpcpp/grpcpp.h"
#include "torchenum/v1/enum_service.grpc.pb.h"

namespace torchenum {
namespace {

class StockService final : public v1::EnumService::CallbackService {
 public:
  StockService() {
    const Client client(cli::Embed(catalog::LoadCatalog().value()));
    for (int value = 0; client.LookupByValue("ScalarType", value).ok(); ++value) {
      replies_.push_back(*client.LookupByValue("ScalarType", value));
    }
  }

  grpc::ServerUnaryReactor* LookupByValue(grpc::CallbackServerContext* context,
                                          const v1::LookupByValueRequest* request,
                                          v1::LookupByValueResponse* response) override {
    const bool found = request->enum_name() == "ScalarType" && request->value() >= 0 &&
                       request->value() < std::ssize(replies_);
    if (found) *response = replies_[request->value()];
    grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
    reactor->Finish(found ? grpc::Status::OK : grpc::Status(grpc::NOT_FOUND, ""));
    return reactor;
  }

 private:
  std::vector<v1::LookupByValueResponse> replies_;
};

}  // namespace
}  // namespace torchenum

int main(int argc, char** argv) {
  torchenum::StockService service;
  const auto server =
      grpc::ServerBuilder()
          .AddListeningPort(argc > 1 ? argv[1] : "127.0.0.1:0", grpc::InsecureServerCredentials())
          .RegisterService(&service)
          .BuildAndStart();
  if (server == nullptr) return 1;
  server->Wait();
}
