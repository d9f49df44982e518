#include "catalog/load.h"

#include <utility>

#include "catalog/builtin_data.h"
#include "catalog/release_file.h"
#include "catalog/status_macros.h"
#include "catalog/text_file.h"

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

absl::StatusOr<std::unique_ptr<const Catalog>> LoadCatalog(
    const std::vector<std::string>& custom_paths) {
  ASSIGN_OR_RETURN(CatalogSources sources, BuiltinSources());
  for (const std::string& path : custom_paths) {
    ASSIGN_OR_RETURN(const std::string text, ReadTextFile(path));
    absl::StatusOr<v1::ReleaseFile> file = ParseReleaseFile(text);
    if (!file.ok()) return InFile(path, file.status());
    sources.custom_releases.push_back({path, *std::move(file)});
  }
  return Catalog::Create(std::move(sources));
}

}  // namespace torchenum::catalog
