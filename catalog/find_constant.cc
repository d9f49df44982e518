#include "catalog/find_constant.h"

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "catalog/failure.h"
#include "catalog/release_runs.h"
#include "catalog/status_macros.h"
#include "catalog/suggest.h"

namespace torchenum::catalog {
namespace {

// "Its values are 0 to 18 and 100."
std::string DescribeValues(const Enum& in) {
  std::set<int64_t> values;
  for (int ordinal = 0; ordinal < in.size(); ++ordinal) values.insert(in.ValueAt(ordinal));
  std::vector<std::pair<int64_t, int64_t>> runs;
  for (const int64_t value : values) {
    if (runs.empty() || runs.back().second != value - 1) runs.emplace_back(value, value);
    runs.back().second = value;
  }
  constexpr size_t kMostRuns = 4;
  if (runs.size() > kMostRuns) {
    return absl::StrCat("Its values lie between ", *values.begin(), " and ", *values.rbegin(),
                        ", with gaps.");
  }
  std::vector<std::string> words;
  words.reserve(runs.size());
  for (const auto& [first, last] : runs) {
    words.push_back(first == last ? absl::StrCat(first) : absl::StrCat(first, " to ", last));
  }
  return absl::StrCat("Its values are ", JoinWords(words, "and"), ".");
}

absl::Status UnknownValue(const Catalog& catalog, const Enum& in, int64_t value) {
  std::string message = absl::StrCat(in.name(), " has no value ", value, " in ", in.release.name(),
                                     ". ", DescribeValues(in));
  const std::string elsewhere = DescribeReleases(catalog, in.lineage, [value](const Enum& other) {
    const std::optional<int> ordinal = other.table.FindValue(value);
    return ordinal ? other.NameAt(*ordinal) + " in" : "";
  });
  if (!elsewhere.empty()) absl::StrAppend(&message, " Elsewhere it is ", elsewhere, ".");
  if (value >= 0 && value < in.size()) {
    const int ordinal = static_cast<int>(value);
    absl::StrAppend(&message, " If ", value, " is an ordinal, it is ", in.NameAt(ordinal),
                    ", whose value is ", in.ValueAt(ordinal), ".");
  }
  return Fail(v1::Failure::REASON_UNKNOWN_VALUE, message);
}

absl::Status UnknownName(const Catalog& catalog, const Enum& in, absl::string_view name) {
  const std::string missing =
      absl::StrCat(in.name(), " has no constant ", Quote(name), " in ", in.release.name(), ". ");
  const std::string elsewhere = DescribeReleases(catalog, in.lineage, [name](const Enum& other) {
    const std::optional<int64_t> value = other.ValueOf(name);
    return value ? absl::StrCat(*value, " in") : "";
  });
  if (!elsewhere.empty()) {
    return Fail(v1::Failure::REASON_UNKNOWN_NAME,
                absl::StrCat(missing, "Elsewhere it is ", elsewhere, "."));
  }

  Suggester suggester(Unqualified(name));
  for (int ordinal = 0; ordinal < in.size(); ++ordinal) {
    suggester.Consider(in.NameAt(ordinal), in.NameAt(ordinal));
  }
  int64_t number = 0;
  const std::string advice =
      absl::SimpleAtoi(name, &number)
          ? "That is a number: look it up by value."
          : DidYouMean(suggester.best(), "List its constants to see their names.");
  return Fail(v1::Failure::REASON_UNKNOWN_NAME, missing + advice, suggester.best());
}

}  // namespace

absl::StatusOr<int> FindByName(const Catalog& catalog, const Enum& in, absl::string_view name) {
  RETURN_IF_ERROR(CheckRequiredText("name", name));
  if (const std::optional<int> ordinal = in.table.FindName(name)) return *ordinal;
  return UnknownName(catalog, in, name);
}

absl::StatusOr<int> FindByValue(const Catalog& catalog, const Enum& in, int64_t value) {
  if (const std::optional<int> ordinal = in.table.FindValue(value)) return *ordinal;
  return UnknownValue(catalog, in, value);
}

}  // namespace torchenum::catalog
