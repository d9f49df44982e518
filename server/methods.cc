#include "server/methods.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "catalog/failure.h"
#include "catalog/handlers/handlers.h"
#include "catalog/status_macros.h"

namespace torchenum::server {
namespace {

template <typename Request, typename Response>
Method Bind(std::string name,
            absl::StatusOr<Response> (*handler)(const catalog::Catalog&, const Request&)) {
  const auto call = [handler](const catalog::Catalog& catalog,
                              absl::string_view bytes) -> absl::StatusOr<std::string> {
    Request request;
    if (!request.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
      return catalog::Fail(v1::Failure::REASON_MALFORMED_INPUT,
                           absl::StrCat("The request is not a valid ", request.GetTypeName(),
                                        ". Check that its text is UTF-8."));
    }
    ASSIGN_OR_RETURN(const Response response, handler(catalog, request));
    return response.SerializeAsString();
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
      Bind("DecodeKeySet", catalog::DecodeKeySet),
  };
  return *kMethods;
}

}  // namespace torchenum::server
