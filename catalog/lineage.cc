#include "catalog/lineage.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace torchenum::catalog {
namespace {

// `text` without the longest of its system's qualifiers.
absl::string_view Bare(absl::string_view text, const v1::SpellingSystem& system) {
  absl::string_view bare = text;
  for (const std::string& qualifier : system.qualifiers()) {
    const absl::string_view rest = WithoutQualifier(text, qualifier).value_or(text);
    if (rest.size() < bare.size()) bare = rest;
  }
  return bare;
}

}  // namespace

const v1::ConstantNotes& Lineage::NotesOn(absl::string_view constant_name) const {
  const auto found = constant_notes.find(constant_name);
  return found == constant_notes.end() ? v1::ConstantNotes::default_instance() : *found->second;
}

bool Lineage::IsSentinel(absl::string_view constant_name) const {
  return NotesOn(constant_name).sentinel() ||
         std::ranges::any_of(all_notes->sentinel_prefixes(), [&](const std::string& prefix) {
           return absl::StartsWith(constant_name, prefix);
         });
}

bool Lineage::EverHas(absl::string_view constant_name) const {
  return std::ranges::any_of(SpellingsLike(constant_name), [&](const Spelling& each) {
    return each.system == nullptr && each.text == constant_name;
  });
}

absl::Span<const Spelling> Lineage::SpellingsLike(absl::string_view text) const {
  const auto found = spellings.find(absl::AsciiStrToLower(text));
  if (found == spellings.end()) return {};
  return found->second;
}

absl::Status Lineage::IndexNotes() {
  const auto fault = [this](const auto&... text) {
    return absl::InvalidArgumentError(absl::StrCat("notes on ", notes->name(), ": ", text...));
  };
  for (const v1::ConstantNotes& constant : notes->constants()) {
    if (!constant_notes.emplace(constant.name(), &constant).second) {
      return fault("they list ", constant.name(), " twice");
    }
    for (const v1::SystemSpellings& in_system : constant.spellings()) {
      const auto system = std::ranges::find_if(
          all_notes->systems(),
          [&](const v1::SpellingSystem& each) { return each.name() == in_system.system(); });
      if (system == all_notes->systems().end())
        return fault("no system is named ", in_system.system());
      for (const std::string& text : in_system.texts()) {
        const absl::string_view bare = Bare(text, *system);
        spellings[absl::AsciiStrToLower(bare)].push_back({&*system, bare, constant.name()});
      }
    }
  }
  return absl::OkStatus();
}

void Lineage::IndexName(absl::string_view constant_name) {
  if (EverHas(constant_name)) return;
  spellings[absl::AsciiStrToLower(constant_name)].push_back(
      {nullptr, constant_name, constant_name});
}

std::optional<absl::string_view> WithoutQualifier(absl::string_view text,
                                                  absl::string_view qualifier) {
  const absl::string_view before = qualifier.substr(0, qualifier.find('*'));
  const absl::string_view after = qualifier.substr(qualifier.find('*') + 1);
  if (text.size() <= before.size() + after.size() || !absl::StartsWithIgnoreCase(text, before) ||
      !absl::EndsWith(text, after)) {
    return std::nullopt;
  }
  return text.substr(before.size(), text.size() - before.size() - after.size());
}

}  // namespace torchenum::catalog
