// The Connection that talks to a server.

#include <future>
#include <memory>
#include <string>

#include "absl/strings/cord.h"
#include "absl/time/clock.h"
#include "google/protobuf/empty.pb.h"
#include "google/protobuf/wrappers.pb.h"
#include "grpcpp/create_channel.h"
#include "grpcpp/generic/generic_stub.h"
#include "grpcpp/security/credentials.h"
#include "torchenum/client.h"
#include "torchenum/v1/enum_service.grpc.pb.h"

namespace torchenum {
namespace {

// No RPC has side effects, so any may be sent again. A server that is stopping cancels some calls.
constexpr const char* kServiceConfig = R"({
  "loadBalancingConfig": [{"round_robin": {}}],
  "methodConfig": [{
    "name": [{"service": "torchenum.v1.EnumService"}],
    "retryPolicy": {
      "maxAttempts": 5,
      "initialBackoff": "0.05s",
      "maxBackoff": "1s",
      "backoffMultiplier": 3,
      "retryableStatusCodes": ["UNAVAILABLE", "CANCELLED", "RESOURCE_EXHAUSTED"]
    }
  }]
})";

std::shared_ptr<grpc::Channel> MakeChannel(const ConnectOptions& options) {
  grpc::ChannelArguments arguments;
  arguments.SetServiceConfigJSON(kServiceConfig);
  arguments.SetInt(GRPC_ARG_SERVICE_CONFIG_DISABLE_RESOLUTION, 1);
  // Every request that the server accepts can be kept for a retry.
  arguments.SetInt(GRPC_ARG_PER_RPC_RETRY_BUFFER_SIZE, (1 << 20) + (16 << 10));
  // By default, a server that is back or new can go unnoticed for up to 120 s and 30 s. A call may
  // wait out one reconnect and then one retry back-off: under 2 s, with gRPC's jitter of 20%.
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 500);
  arguments.SetInt(GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS, 1000);
  const auto credentials =
      options.tls ? grpc::SslCredentials({options.tls->root_certificates, options.tls->private_key,
                                          options.tls->certificate_chain})
                  : grpc::InsecureChannelCredentials();
  return grpc::CreateCustomChannel(options.address, credentials, arguments);
}

absl::Status FromGrpcStatus(const grpc::Status& status) {
  absl::Status converted(static_cast<absl::StatusCode>(status.error_code()),
                         status.error_message());
  v1::StatusDetails details;
  if (details.ParseFromString(status.error_details())) {
    for (const google::protobuf::Any& detail : details.details()) {
      converted.SetPayload(detail.type_url(), absl::Cord(detail.value()));
    }
  }
  return converted;
}

class GrpcConnection final : public Connection {
  using Stub = v1::EnumService::Stub;

 public:
  explicit GrpcConnection(const ConnectOptions& options)
      : timeout_(options.timeout), channel_(MakeChannel(options)), stub_(channel_) {}

  absl::StatusOr<v1::ListEnumsResponse> ListEnums(const v1::ListEnumsRequest& request) override {
    return Call(&Stub::ListEnums, request);
  }
  absl::StatusOr<v1::ListConstantsResponse> ListConstants(
      const v1::ListConstantsRequest& request) override {
    return Call(&Stub::ListConstants, request);
  }
  absl::StatusOr<v1::LookupByNameResponse> LookupByName(
      const v1::LookupByNameRequest& request) override {
    return Call(&Stub::LookupByName, request);
  }
  absl::StatusOr<v1::LookupByValueResponse> LookupByValue(
      const v1::LookupByValueRequest& request) override {
    return Call(&Stub::LookupByValue, request);
  }
  absl::StatusOr<v1::ListReleasesResponse> ListReleases(
      const v1::ListReleasesRequest& request) override {
    return Call(&Stub::ListReleases, request);
  }
  absl::StatusOr<v1::DiffResponse> Diff(const v1::DiffRequest& request) override {
    return Call(&Stub::Diff, request);
  }
  absl::StatusOr<v1::TranslateResponse> Translate(const v1::TranslateRequest& request) override {
    return Call(&Stub::Translate, request);
  }
  absl::StatusOr<v1::SearchResponse> Search(const v1::SearchRequest& request) override {
    return Call(&Stub::Search, request);
  }
  absl::StatusOr<v1::DecodeKeySetResponse> DecodeKeySet(
      const v1::DecodeKeySetRequest& request) override {
    return Call(&Stub::DecodeKeySet, request);
  }
  absl::StatusOr<v1::BatchLookupResponse> BatchLookup(
      const v1::BatchLookupRequest& request) override {
    return Call(&Stub::BatchLookup, request);
  }

  // Empty and Int32Value are the health protocol's messages on the wire. Its real descriptors would
  // abort a program that links another copy of them.
  absl::Status CheckHealth() override {
    constexpr int kServing = 1;
    grpc::ClientContext context;
    SetDeadline(context);
    const google::protobuf::Empty request;
    google::protobuf::Int32Value response;
    std::promise<grpc::Status> done;
    grpc::TemplatedGenericStub<google::protobuf::Empty, google::protobuf::Int32Value>(channel_)
        .UnaryCall(&context, "/grpc.health.v1.Health/Check", {}, &request, &response,
                   [&done](const grpc::Status& status) { done.set_value(status); });
    if (const grpc::Status status = done.get_future().get(); !status.ok()) {
      return FromGrpcStatus(status);
    }
    return response.value() == kServing ? absl::OkStatus()
                                        : absl::UnavailableError("The server is not serving.");
  }

 private:
  template <typename Request, typename Response>
  absl::StatusOr<Response> Call(grpc::Status (Stub::*rpc)(grpc::ClientContext*, const Request&,
                                                          Response*),
                                const Request& request) {
    grpc::ClientContext context;
    SetDeadline(context);
    Response response;
    const grpc::Status status = (stub_.*rpc)(&context, request, &response);
    if (!status.ok()) return FromGrpcStatus(status);
    return response;
  }

  void SetDeadline(grpc::ClientContext& context) const {
    context.set_deadline(absl::ToChronoTime(absl::Now() + absl::FromChrono(timeout_)));
  }

  const std::chrono::milliseconds timeout_;
  const std::shared_ptr<grpc::Channel> channel_;
  Stub stub_;
};

}  // namespace

std::shared_ptr<Connection> Connect(const ConnectOptions& options) {
  return std::make_shared<GrpcConnection>(options);
}

}  // namespace torchenum
