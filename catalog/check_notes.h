#pragma once

#include "absl/status/status.h"
#include "catalog/catalog.h"

namespace torchenum::catalog {

// Fails on the first note that points at something which no built-in release has.
absl::Status CheckNotes(const Catalog& catalog);

}  // namespace torchenum::catalog
