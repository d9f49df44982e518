#pragma once

#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "catalog/catalog.h"

namespace torchenum::server {

// One RPC of EnumService, from the bytes of a request to the bytes of its reply.
struct Method {
  std::string name;
  std::function<absl::StatusOr<std::string>(const catalog::Catalog&, absl::string_view)> call;
};

// Every RPC. Whatever applies to all calls is written once, against this list.
const std::vector<Method>& Methods();

}  // namespace torchenum::server
