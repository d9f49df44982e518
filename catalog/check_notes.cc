#include "catalog/check_notes.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "catalog/status_macros.h"

namespace torchenum::catalog {
namespace {

bool EverHas(const Catalog& catalog, const Lineage& lineage, absl::string_view constant_name) {
  return std::ranges::any_of(catalog.releases(), [&](const Release& release) {
    const Enum* found = release.Find(lineage);
    return found != nullptr && found->table.FindName(constant_name);
  });
}

absl::Status CheckLineage(const Catalog& catalog, const Lineage& lineage) {
  const auto fault = [&](const auto&... text) {
    return absl::InvalidArgumentError(
        absl::StrCat("notes on ", lineage.names.front(), ": ", text...));
  };
  for (int i = 0; i <= lineage.notes->moved_to_size(); ++i) {
    const std::string& name = lineage.names[i];
    if (std::ranges::none_of(catalog.releases(), [&](const Release& release) {
          return !name.empty() && release.NameOf(lineage) == name;
        })) {
      return fault("no release has the enum ", name);
    }
  }
  for (const v1::ConstantNotes& constant : lineage.notes->constants()) {
    if (!EverHas(catalog, lineage, constant.name())) {
      return fault("no release has ", constant.name());
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckNotes(const Catalog& catalog) {
  for (const Lineage& lineage : catalog.lineages()) {
    if (lineage.notes != &v1::EnumNotes::default_instance())
      RETURN_IF_ERROR(CheckLineage(catalog, lineage));
  }
  return absl::OkStatus();
}

}  // namespace torchenum::catalog
