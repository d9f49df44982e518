#include "catalog/find_enum.h"

#include "absl/strings/str_cat.h"
#include "catalog/failure.h"
#include "catalog/find_release.h"
#include "catalog/status_macros.h"
#include "catalog/suggest.h"

namespace torchenum::catalog {
namespace {

absl::Status UnknownEnum(const Catalog& catalog, absl::string_view enum_name) {
  Suggester suggester(Unqualified(enum_name));
  for (const Lineage& lineage : catalog.lineages()) {
    for (const std::string& name : lineage.names) {
      suggester.Consider(Unqualified(name), lineage.names.front());
    }
  }
  return Fail(v1::Failure::REASON_UNKNOWN_ENUM,
              absl::StrCat("No enum is named ", Quote(enum_name), ". ",
                           DidYouMean(suggester.best(), "List the enums to see their names.")),
              suggester.best());
}

}  // namespace

absl::StatusOr<const Lineage*> FindLineage(const Catalog& catalog, absl::string_view enum_name) {
  RETURN_IF_ERROR(CheckRequiredText("enum_name", enum_name));
  if (const Lineage* lineage = catalog.FindLineage(enum_name)) return lineage;
  return UnknownEnum(catalog, enum_name);
}

absl::StatusOr<const Enum*> FindEnum(const Catalog& catalog, absl::string_view enum_name,
                                     absl::string_view release_name) {
  ASSIGN_OR_RETURN(const Lineage* lineage, FindLineage(catalog, enum_name));
  ASSIGN_OR_RETURN(const Release* release, FindRelease(catalog, release_name));
  if (const Enum* found = release->Find(*lineage)) return found;
  return UnknownEnum(catalog, enum_name);
}

}  // namespace torchenum::catalog
