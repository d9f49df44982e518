#include "server/methods.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "catalog/failure.h"
#include "catalog/handlers/handlers.h"
#include "catalog/request_limits.h"
#include "catalog/status_macros.h"
#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/wire_format_lite.h"

namespace torchenum::server {
namespace {

// Parsed, a megabyte of empty strings would take thirty. So they are counted first.
bool HasTooManyFields(absl::string_view bytes) {
  constexpr int kMaxFields = catalog::kMaxItems + 100;
  if (bytes.size() / 2 <= kMaxFields) return false;
  google::protobuf::io::CodedInputStream input(reinterpret_cast<const uint8_t*>(bytes.data()),
                                               static_cast<int>(bytes.size()));
  for (int fields = 0; fields <= kMaxFields; ++fields) {
    if (!google::protobuf::internal::WireFormatLite::SkipField(&input, input.ReadTag()))
      return false;
  }
  return true;
}

std::string ToBytes(const google::protobuf::Message& reply) { return reply.SerializeAsString(); }

template <typename Response>
std::string ToBytes(catalog::Encoded<Response> reply) {
  return std::move(reply.bytes);
}

template <typename Request, typename Response>
Method Bind(std::string name,
            absl::StatusOr<Response> (*handler)(const catalog::Catalog&, const Request&)) {
  const auto call = [handler](const catalog::Catalog& catalog,
                              absl::string_view bytes) -> absl::StatusOr<std::string> {
    if (HasTooManyFields(bytes)) return catalog::TooManyItems();
    Request request;
    if (!request.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
      return catalog::Fail(v1::Failure::REASON_MALFORMED_INPUT,
                           absl::StrCat("The request is not a valid ", request.GetTypeName(),
                                        ". Check that its text is UTF-8."));
    }
    ASSIGN_OR_RETURN(Response response, handler(catalog, request));
    std::string reply = ToBytes(std::move(response));
    if (reply.size() <= catalog::kMaxReplyBytes) return reply;
    return catalog::Fail(v1::Failure::REASON_OVER_LIMIT,
                         "The reply is too large; ask for less at a time.");
  };
  return {std::move(name), call};
}

}  // namespace

const std::vector<Method>& Methods() {
  static const auto* const kMethods = new std::vector<Method>{
      Bind("ListEnums", catalog::ListEnums),       Bind("ListConstants", catalog::ListConstants),
      Bind("LookupByName", catalog::LookupByName), Bind("LookupByValue", catalog::LookupByValue),
      Bind("ListReleases", catalog::ListReleases), Bind("Diff", catalog::Diff),
      Bind("Translate", catalog::Translate),       Bind("Search", catalog::Search),
      Bind("DecodeKeySet", catalog::DecodeKeySet), Bind("BatchLookup", catalog::BatchLookup),
  };
  return *kMethods;
}

}  // namespace torchenum::server
