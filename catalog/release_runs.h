#pragma once

#include <string>

#include "absl/functional/function_ref.h"
#include "catalog/catalog.h"

namespace torchenum::catalog {

// Sums up the built-in releases that have an enum: "Undefined in 2.6 and Int1 in 2.7 to 2.14".
// `words` gives what to put before a release's name, or nothing to leave that release out.
std::string DescribeReleases(const Catalog& catalog, const Lineage& lineage,
                             absl::FunctionRef<std::string(const Enum&)> words);

}  // namespace torchenum::catalog
