#include "server/service.h"

#include <chrono>
#include <deque>
#include <memory>
#include <string>
#include <utility>

#include "catalog/failure.h"
#include "catalog/status_macros.h"
#include "server/methods.h"
#include "server/reply_budget.h"
#include "server/status.h"
#include "spdlog/spdlog.h"
#include "torchenum/v1/enum_service.grpc.pb.h"

namespace torchenum::server {
namespace {

constexpr size_t kUnreadBytesInAll = 64 << 20;
constexpr size_t kUnreadBytesPerConnection = 4 << 20;
// A reply this small weighs less than its call, and gRPC's limits already bound the calls.
constexpr size_t kSmallReplyBytes = 4 << 10;

// What all calls of one RPC share.
struct Route {
  const Method& method;
  const catalog::Catalog& catalog;
  ReplyBudget& budget;
  MethodMetrics metrics;
};

// One call, from its request to its reply. It is counted and logged as it is destroyed.
class Call {
 public:
  Call(const Route& route, const grpc::CallbackServerContext& context)
      : route_(route), context_(context) {
    route_.metrics.CallStarted();
  }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  ~Call() {
    if (holds_budget()) route_.budget.Release(connection_, held_bytes_);
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start_;
    route_.metrics.CallEnded(status_.code(), took);
    if (spdlog::should_log(spdlog::level::debug)) {
      spdlog::debug("{} from {} in {:.6f} s: {}", route_.method.name, context_.peer(), took.count(),
                    status_.ToString(absl::StatusToStringMode::kWithNoExtraData));
    }
  }

  grpc::Status Answer(grpc::ByteBuffer& request, grpc::ByteBuffer& response) {
    status_ = Reply(request, response);
    return ToGrpcStatus(status_);
  }

  void Cancel() { status_ = absl::CancelledError(); }
  bool holds_budget() const { return held_bytes_ > 0; }

 private:
  absl::Status Reply(grpc::ByteBuffer& request, grpc::ByteBuffer& response) {
    grpc::Slice bytes;
    if (!request.DumpToSingleSlice(&bytes).ok()) {
      return catalog::Fail(v1::Failure::REASON_MALFORMED_INPUT,
                           "The call has no readable request.");
    }
    request.Clear();  // gRPC would keep it for as long as the client leaves the reply unread.
    ASSIGN_OR_RETURN(
        const std::string reply,
        route_.method.call(route_.catalog,
                           {reinterpret_cast<const char*>(bytes.begin()), bytes.size()}));
    if (reply.size() > kSmallReplyBytes) RETURN_IF_ERROR(Hold(reply.size()));
    const grpc::Slice slice(reply);
    response = grpc::ByteBuffer(&slice, 1);
    return absl::OkStatus();
  }

  absl::Status Hold(size_t bytes) {
    connection_ = context_.peer();
    if (!route_.budget.Acquire(connection_, bytes)) {
      route_.metrics.CallRefused();
      return catalog::Fail(v1::Failure::REASON_OVERLOADED,
                           "Too many large replies are unread. Read yours, then try again.");
    }
    held_bytes_ = bytes;
    return absl::OkStatus();
  }

  const Route& route_;
  const grpc::CallbackServerContext& context_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  absl::Status status_;
  std::string connection_;
  size_t held_bytes_ = 0;
};

// Keeps a call until gRPC has sent its reply, or given up. It deletes itself.
class UntilSent final : public grpc::ServerUnaryReactor {
 public:
  explicit UntilSent(std::unique_ptr<Call> call) : call_(std::move(call)) {}
  void OnCancel() override { call_->Cancel(); }
  void OnDone() override { delete this; }

 private:
  std::unique_ptr<Call> call_;
};

grpc::ServerUnaryReactor* Handle(const Route& route, grpc::CallbackServerContext& context,
                                 grpc::ByteBuffer& request, grpc::ByteBuffer& response) {
  auto call = std::make_unique<Call>(route, context);
  const grpc::Status status = call->Answer(request, response);
  // gRPC ends any reactor but its default on another thread, which costs more than a look-up.
  grpc::ServerUnaryReactor* reactor =
      call->holds_budget() ? new UntilSent(std::move(call)) : context.DefaultReactor();
  reactor->Finish(status);
  return reactor;
}

// The handlers are raw, taking and giving bytes. So one Call class serves every RPC, a request that
// does not parse gets our error and not gRPC's, and an unread reply costs only its bytes.
class EnumService final : public v1::EnumService::Service {
 public:
  EnumService(const catalog::Catalog& catalog, const Metrics& metrics) {
    const google::protobuf::ServiceDescriptor& descriptor =
        *google::protobuf::DescriptorPool::generated_pool()->FindServiceByName(
            v1::EnumService::service_full_name());
    for (const Method& method : Methods()) {
      const Route& route =
          routes_.emplace_back(Route{method, catalog, budget_, metrics.AddMethod(method.name)});
      // This is what the generated WithRawCallbackMethod_ classes do, one RPC at a time.
      MarkMethodRawCallback(
          descriptor.FindMethodByName(method.name)->index(),
          new grpc::internal::CallbackUnaryHandler<grpc::ByteBuffer, grpc::ByteBuffer>(
              [&route](auto* context, const grpc::ByteBuffer* request, auto* response) {
                return Handle(route, *context, const_cast<grpc::ByteBuffer&>(*request), *response);
              }));
    }
  }

 private:
  ReplyBudget budget_{kUnreadBytesInAll, kUnreadBytesPerConnection};
  std::deque<Route> routes_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeService(const catalog::Catalog& catalog,
                                           const Metrics& metrics) {
  return std::make_unique<EnumService>(catalog, metrics);
}

}  // namespace torchenum::server
