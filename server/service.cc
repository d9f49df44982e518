#include "server/service.h"

#include <string>

#include "server/methods.h"
#include "server/status.h"
#include "torchenum/v1/enum_service.grpc.pb.h"

namespace torchenum::server {
namespace {

// The handlers are raw, taking and giving bytes, so that one function serves every RPC and a
// request which does not parse gets our error and not gRPC's.
class EnumService final : public v1::EnumService::Service {
 public:
  explicit EnumService(const catalog::Catalog& catalog) : catalog_(catalog) {
    const google::protobuf::ServiceDescriptor& descriptor =
        *google::protobuf::DescriptorPool::generated_pool()->FindServiceByName(
            v1::EnumService::service_full_name());
    // This is what the generated WithRawCallbackMethod_ classes do, one RPC at a time.
    for (const Method& method : Methods()) {
      MarkMethodRawCallback(
          descriptor.FindMethodByName(method.name)->index(),
          new grpc::internal::CallbackUnaryHandler<grpc::ByteBuffer, grpc::ByteBuffer>(
              [this, &method](auto* context, const auto* request, auto* response) {
                return Serve(method, *context, *request, *response);
              }));
    }
  }

 private:
  grpc::ServerUnaryReactor* Serve(const Method& method, grpc::CallbackServerContext& context,
                                  const grpc::ByteBuffer& request, grpc::ByteBuffer& response) {
    grpc::ServerUnaryReactor* reactor = context.DefaultReactor();
    grpc::Slice bytes;
    grpc::Status status = request.DumpToSingleSlice(&bytes);
    if (status.ok()) {
      const absl::StatusOr<std::string> reply =
          method.call(catalog_, {reinterpret_cast<const char*>(bytes.begin()), bytes.size()});
      if (reply.ok()) {
        const grpc::Slice slice(*reply);
        response = grpc::ByteBuffer(&slice, 1);
      }
      status = ToGrpcStatus(reply.status());
    }
    reactor->Finish(status);
    return reactor;
  }

  const catalog::Catalog& catalog_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeService(const catalog::Catalog& catalog) {
  return std::make_unique<EnumService>(catalog);
}

}  // namespace torchenum::server
