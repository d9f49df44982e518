#include "catalog/find_enum.h"

#include "absl/strings/str_cat.h"
#include "catalog/failure.h"
#include "catalog/find_release.h"
#include "catalog/release_runs.h"
#include "catalog/status_macros.h"
#include "catalog/suggest.h"

namespace torchenum::catalog {
namespace {

// Enums with a name like `enum_name`, or else with one that ends like it.
std::vector<std::string> NearEnums(const Catalog& catalog, absl::string_view enum_name) {
  Suggester whole(enum_name);
  Suggester tail(Unqualified(enum_name));
  for (const Lineage& lineage : catalog.lineages()) {
    for (const std::string& name : lineage.names) {
      whole.Consider(name, lineage.names.front());
      tail.Consider(Unqualified(name), lineage.names.front());
    }
  }
  return whole.has_typo_match() ? whole.best() : tail.best();
}

absl::Status UnknownEnum(const Catalog& catalog, absl::string_view enum_name) {
  for (const Lineage& lineage : catalog.lineages()) {
    for (const v1::RiskyAlias& refused : lineage.notes->refused_aliases()) {
      if (EnumKey(refused.name()) != EnumKey(enum_name)) continue;
      return Fail(v1::Failure::REASON_UNKNOWN_ENUM, refused.warning(), {lineage.names.front()});
    }
  }
  const std::vector<std::string> near = NearEnums(catalog, enum_name);
  return Fail(v1::Failure::REASON_UNKNOWN_ENUM,
              absl::StrCat("No enum is named ", Quote(enum_name), ". ",
                           DidYouMean(near, "List the enums to see their names.")),
              near);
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
  return FindInRelease(catalog, *lineage, *release);
}

absl::StatusOr<const Enum*> FindInRelease(const Catalog& catalog, const Lineage& lineage,
                                          const Release& release) {
  if (const Enum* found = release.Find(lineage)) return found;

  std::string elsewhere = DescribeReleases(catalog, lineage, [](const Enum&) { return "in"; });
  for (const Release& custom : catalog.custom_releases()) {
    if (elsewhere.empty() && custom.Find(lineage) != nullptr) elsewhere = "in " + custom.name();
  }
  const std::string advice = elsewhere.empty() ? "" : absl::StrCat(" It is known ", elsewhere, ".");
  const auto omitted = release.omitted.find(&lineage);
  if (omitted == release.omitted.end()) {
    return Fail(v1::Failure::REASON_ENUM_NOT_IN_RELEASE,
                absl::StrCat("The headers of ", release.name(), " have no ", lineage.names.front(),
                             ".", advice));
  }
  return Fail(v1::Failure::REASON_ENUM_NOT_IMPORTED,
              absl::StrCat(omitted->second->name(), " is in ", omitted->second->source(), " of ",
                           release.name(), ", but was not imported: ", omitted->second->reason(),
                           ".", advice));
}

}  // namespace torchenum::catalog
