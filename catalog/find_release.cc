#include "catalog/find_release.h"

#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "catalog/failure.h"
#include "catalog/status_macros.h"
#include "catalog/suggest.h"

namespace torchenum::catalog {
namespace {

// The known releases on either side of `version`. A nightly comes just before its own series.
std::vector<std::string> Neighbours(const Catalog& catalog, const Version& version) {
  std::vector<std::string> neighbours;
  for (const Release& release : catalog.releases()) {
    if (release.series >= version.series) {
      neighbours.push_back(release.name());
      break;
    }
    neighbours = {release.name()};
  }
  return neighbours;
}

absl::Status UnknownRelease(const Catalog& catalog, absl::string_view name,
                            const std::optional<Version>& version) {
  Suggester custom(name);
  for (const Release& release : catalog.custom_releases()) {
    const std::optional<Version> its_version = ParseVersion(release.name());
    const bool same_series = version && its_version && version->series == its_version->series;
    if (same_series || !version)
      custom.Consider(same_series ? name : release.name(), release.name());
  }
  if (!custom.best().empty()) {
    return Fail(
        v1::Failure::REASON_UNKNOWN_RELEASE,
        absl::StrCat("Unknown release ", Quote(name), ". A custom release goes by its exact name. ",
                     DidYouMean(custom.best(), "")),
        custom.best());
  }
  if (!version) {
    return Fail(v1::Failure::REASON_UNKNOWN_RELEASE,
                absl::StrCat("Unknown release ", Quote(name), ". Give a version from ",
                             catalog.releases().front().name(), " to ",
                             catalog.latest_release().name(), ", or \"latest\"."),
                {catalog.default_release().name(), "latest"});
  }
  const std::vector<std::string> neighbours = Neighbours(catalog, *version);
  return Fail(v1::Failure::REASON_UNKNOWN_RELEASE,
              absl::StrCat("Release ", Quote(name),
                           version->released ? " is not known" : " is not a final release",
                           ", and its numbers may differ from those of its known ",
                           neighbours.size() == 1 ? "neighbour, " : "neighbours, ",
                           JoinWords(neighbours, "and"), "."),
              neighbours);
}

}  // namespace

absl::StatusOr<const Release*> FindRelease(const Catalog& catalog, absl::string_view name) {
  if (name.empty()) return &catalog.default_release();
  RETURN_IF_ERROR(CheckText("release", name));
  name = absl::StripAsciiWhitespace(name);
  for (const Release& custom : catalog.custom_releases()) {
    if (custom.name() == name) return &custom;
  }
  for (const Release& custom : catalog.custom_releases()) {
    // Or else "2.5.1+ACME" would be answered by 2.5, though "2.5.1+acme" is loaded.
    if (absl::EqualsIgnoreCase(custom.name(), name)) return UnknownRelease(catalog, name, {});
  }
  if (absl::EqualsIgnoreCase(name, "latest")) return &catalog.latest_release();

  const std::optional<Version> version = ParseVersion(name);
  if (version && version->released) {
    for (const Release& release : catalog.releases()) {
      if (release.series == version->series) return &release;
    }
  }
  return UnknownRelease(catalog, name, version);
}

}  // namespace torchenum::catalog
