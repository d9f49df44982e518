#include "catalog/load.h"

#include <utility>

#include "catalog/builtin_data.h"
#include "catalog/status_macros.h"

namespace torchenum::catalog {
namespace {

absl::Status Merge(absl::string_view bytes, google::protobuf::Message& message) {
  if (message.MergeFromString(std::string(bytes))) return absl::OkStatus();
  return absl::DataLossError("the built-in catalog is damaged");
}

}  // namespace

absl::StatusOr<CatalogSources> BuiltinSources() {
  CatalogSources sources;
  for (const absl::string_view bytes : BuiltinReleaseFiles()) {
    RETURN_IF_ERROR(Merge(bytes, sources.releases.emplace_back()));
  }
  for (const absl::string_view bytes : BuiltinNotesFiles()) {
    RETURN_IF_ERROR(Merge(bytes, sources.notes));
  }
  return sources;
}

absl::StatusOr<std::unique_ptr<const Catalog>> LoadCatalog() {
  ASSIGN_OR_RETURN(CatalogSources sources, BuiltinSources());
  return Catalog::Create(std::move(sources));
}

}  // namespace torchenum::catalog
