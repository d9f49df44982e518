#include "catalog/spelling.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"

namespace torchenum::catalog {
namespace {

using Names = std::vector<absl::string_view>;

// Keeps the constants whose spellings fit best.
class BestFits {
 public:
  void Offer(const Spelling& spelling, absl::string_view typed) {
    const bool same_case = spelling.text == typed;
    const v1::SpellingSystem* system = spelling.system;
    if (system != nullptr && system->case_sensitive() && !same_case) return;
    const int tier = system == nullptr || system->own() ? 0 : 1;
    const std::pair rank(tier, !same_case);
    if (!names_.empty() && rank > rank_) return;
    if (rank < rank_) names_.clear();
    rank_ = rank;
    if (!absl::c_linear_search(names_, spelling.constant_name))
      names_.push_back(spelling.constant_name);
  }

  Names Take() { return std::move(names_); }

 private:
  Names names_;
  std::pair<int, bool> rank_;
};

// A source name or any system's spelling, with no qualifier.
Names ReadBare(const Enum& in, absl::string_view text) {
  const absl::Span<const Spelling> alike = in.lineage.SpellingsLike(text);
  // A name that differs only by case from one in another release is no ambiguity in this one.
  const auto here = [&in](const Spelling& each) {
    return in.table.FindName(each.constant_name).has_value();
  };
  const bool any_here = absl::c_any_of(alike, here);
  BestFits fits;
  for (const Spelling& each : alike) {
    if (each.system != nullptr || !any_here || here(each)) fits.Offer(each, text);
  }
  return fits.Take();
}

// "np.byte": only the qualifier's own system may answer.
Names ReadSystemQualified(const Lineage& lineage, absl::string_view text) {
  BestFits fits;
  for (const v1::SpellingSystem& system : lineage.all_notes->systems()) {
    for (const std::string& qualifier : system.qualifiers()) {
      const std::optional<absl::string_view> rest = WithoutQualifier(text, qualifier);
      if (!rest) continue;
      for (const Spelling& each : lineage.SpellingsLike(*rest)) {
        if (each.system == &system) fits.Offer(each, *rest);
      }
    }
  }
  return fits.Take();
}

// "OP_TYPE_UNDERSCORE_ALLGATHER_BASE".
Names ReadMirrorIdentifier(const Enum& in, absl::string_view text) {
  if (!absl::StrContains(text, '_') || !absl::ConsumePrefix(&text, MirrorPrefix(in.name())))
    return {};
  std::string name;
  while (absl::ConsumePrefix(&text, "UNDERSCORE_")) name += '_';
  name.append(text.data(), text.size());
  Names names;
  for (const Spelling& each : in.lineage.SpellingsLike(name)) {
    if (each.system == nullptr) names.push_back(each.constant_name);
  }
  return names;
}

struct Qualified {
  absl::string_view qualifier;
  absl::string_view rest;
};

// "OpType=SEND", "c10d::OpType::SEND" or "OpType.SEND".
std::optional<Qualified> SplitOffEnum(absl::string_view text) {
  size_t end = text.find('=');
  size_t start = end + 1;
  if (end == absl::string_view::npos) {
    start = text.size() - Unqualified(text).size();
    if (start == 0) return std::nullopt;
    end = start - (absl::EndsWith(text.substr(0, start), "::") ? 2 : 1);
  }
  return Qualified{StripSpaceAndQuotes(text.substr(0, end)),
                   StripSpaceAndQuotes(text.substr(start))};
}

// Code calls an enum by the tail of its name: "MemoryFormat::Contiguous" inside namespace c10.
bool NamesThisEnum(const Lineage& lineage, absl::string_view qualifier) {
  const std::string tail = EnumKey(absl::StripPrefix(qualifier, "::"));
  return absl::c_any_of(lineage.keys, [&tail](absl::string_view key) {
    return absl::ConsumeSuffix(&key, tail) && (key.empty() || key.back() == '.');
  });
}

// Numberings share their tails. "DType.INT8" is how Android's is written, so it is not C++'s dtype.
const Lineage* SiblingWrittenAs(const Lineage& lineage, const Qualified& split) {
  const auto written_so = [&split](const Lineage* each) {
    return Unqualified(each->names.front()) == split.qualifier && each->EverHas(split.rest);
  };
  if (written_so(&lineage) || absl::c_linear_search(lineage.notes->aliases(), split.qualifier)) {
    return nullptr;
  }
  const auto found = absl::c_find_if(lineage.siblings, written_so);
  return found == lineage.siblings.end() ? nullptr : *found;
}

Names ReadWithoutEnum(const Enum& in, absl::string_view text) {
  Names names = ReadBare(in, text);
  if (names.empty()) names = ReadSystemQualified(in.lineage, text);
  if (names.empty()) names = ReadMirrorIdentifier(in, text);
  return names;
}

}  // namespace

Reading ReadLoosely(const Enum& in, absl::string_view text) {
  Reading reading{.names = ReadWithoutEnum(in, text)};
  // Twice at most, for "dtype=ScalarType.Half".
  for (int i = 0; i < 2 && reading.names.empty(); ++i) {
    const std::optional<Qualified> split = SplitOffEnum(text);
    if (!split || !NamesThisEnum(in.lineage, split->qualifier)) break;
    if (SiblingWrittenAs(in.lineage, *split) != nullptr) break;
    text = split->rest;
    reading.names = ReadWithoutEnum(in, text);
  }
  if (reading.names.size() == 1) reading.ordinal = in.table.FindName(reading.names.front());
  return reading;
}

const Lineage* FindOwner(const Catalog& catalog, const Enum& in, absl::string_view text) {
  if (const std::optional<Qualified> split = SplitOffEnum(text)) {
    if (const Lineage* sibling = SiblingWrittenAs(in.lineage, *split)) return sibling;
    if (NamesThisEnum(in.lineage, split->qualifier)) return nullptr;
    if (const Lineage* named = catalog.FindLineage(split->qualifier)) return named;
  }
  for (const Lineage& other : catalog.lineages()) {
    if (!other.constant_notes.empty() && !ReadSystemQualified(other, text).empty()) return &other;
  }
  return nullptr;
}

}  // namespace torchenum::catalog
