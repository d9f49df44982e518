#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "catalog/catalog.h"

namespace torchenum::catalog {

// The enum that a request's `enum_name` field means, in any release.
absl::StatusOr<const Lineage*> FindLineage(const Catalog& catalog, absl::string_view enum_name);

// The enum that a request's `enum_name` and `release` fields mean.
absl::StatusOr<const Enum*> FindEnum(const Catalog& catalog, absl::string_view enum_name,
                                     absl::string_view release_name);

// The enum as `release` has it. An error says why it does not, and which releases do.
absl::StatusOr<const Enum*> FindInRelease(const Catalog& catalog, const Lineage& lineage,
                                          const Release& release);

}  // namespace torchenum::catalog
