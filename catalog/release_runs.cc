#include "catalog/release_runs.h"

#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "catalog/suggest.h"

namespace torchenum::catalog {

std::string DescribeReleases(const Catalog& catalog, const Lineage& lineage,
                             absl::FunctionRef<std::string(const Enum&)> words) {
  std::vector<std::string> runs;
  std::string run_words;
  std::string run_start;
  for (const Release& release : catalog.releases()) {
    const Enum* found = release.Find(lineage);
    const std::string before = std::exchange(run_words, found == nullptr ? "" : words(*found));
    if (run_words.empty()) continue;
    if (run_words == before) {
      runs.back() = absl::StrCat(run_start, " to ", release.name());
    } else {
      run_start = runs.emplace_back(absl::StrCat(run_words, " ", release.name()));
    }
  }
  return JoinWords(runs, "and");
}

}  // namespace torchenum::catalog
