#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "catalog/catalog.h"

namespace torchenum::catalog {

// The files of catalog/data, which are compiled in.
absl::StatusOr<CatalogSources> BuiltinSources();

// The built-in catalog.
absl::StatusOr<std::unique_ptr<const Catalog>> LoadCatalog();

}  // namespace torchenum::catalog
