#include "catalog/check_notes.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "catalog/status_macros.h"

namespace torchenum::catalog {
namespace {

template <typename... Text>
absl::Status Fault(const Lineage& lineage, const Text&... text) {
  return absl::InvalidArgumentError(
      absl::StrCat("notes on ", lineage.names.front(), ": ", text...));
}

absl::Status CheckNames(const Catalog& catalog, const Lineage& lineage) {
  for (int i = 0; i <= lineage.notes->moved_to_size(); ++i) {
    const std::string& name = lineage.names[i];
    if (name.empty() || std::ranges::none_of(catalog.releases(), [&](const Release& release) {
          return release.NameOf(lineage) == name;
        })) {
      return Fault(lineage, "no release has the enum ", name);
    }
  }
  for (const v1::ConstantNotes& constant : lineage.notes->constants()) {
    if (!lineage.EverHas(constant.name()))
      return Fault(lineage, "no release has ", constant.name());
    if (!constant.renamed_to().empty() && !lineage.EverHas(constant.renamed_to())) {
      return Fault(lineage, "no release has ", constant.renamed_to());
    }
  }
  return absl::OkStatus();
}

absl::Status CheckEquivalents(const Lineage& lineage) {
  const Lineage* original = lineage.renumbers;
  if (!lineage.notes->renumbers().empty() &&
      (original == nullptr || original->renumbers != nullptr)) {
    return Fault(lineage, lineage.notes->renumbers(), " is no C++ enum to renumber");
  }
  absl::flat_hash_set<absl::string_view> taken;
  for (const v1::ConstantNotes& constant : lineage.notes->constants()) {
    const std::string& same = constant.same_as();
    if (same.empty()) continue;
    if (original == nullptr || !original->EverHas(same))
      return Fault(lineage, "no release has ", same);
    if (!taken.insert(same).second) return Fault(lineage, "two constants are the same as ", same);
    if (lineage.IsSentinel(constant.name()) || original->IsSentinel(same)) {
      return Fault(lineage, "a sentinel has no equivalent, yet ", constant.name(), " is ", same);
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckNotes(const Catalog& catalog) {
  for (const Lineage& lineage : catalog.lineages()) {
    if (lineage.notes == &v1::EnumNotes::default_instance()) continue;
    RETURN_IF_ERROR(CheckNames(catalog, lineage));
    RETURN_IF_ERROR(CheckEquivalents(lineage));
  }
  return absl::OkStatus();
}

}  // namespace torchenum::catalog
