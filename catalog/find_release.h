#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "catalog/catalog.h"

namespace torchenum::catalog {

// The release that a request's `release` field means. No release ever stands in for another.
absl::StatusOr<const Release*> FindRelease(const Catalog& catalog, absl::string_view name);

}  // namespace torchenum::catalog
