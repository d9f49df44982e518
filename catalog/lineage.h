#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "torchenum/v1/notes.pb.h"

namespace torchenum::catalog {

// One way to write a constant.
struct Spelling {
  const v1::SpellingSystem* system;  // Null for the source's own name.
  absl::string_view text;            // Without a qualifier.
  absl::string_view constant_name;
};

// One enum through all releases: what stays the same while its numbers change. It refers to the
// catalog's files, which must outlive it.
struct Lineage {
  const v1::NotesFile* all_notes;
  const v1::EnumNotes* notes = &v1::EnumNotes::default_instance();
  const Lineage* renumbers = nullptr;    // The C++ enum of which this is another numbering.
  std::vector<const Lineage*> siblings;  // All other numberings of the same things.
  std::vector<std::string> names;        // All that resolve to it. Source names come first.
  std::vector<std::string> keys;         // The EnumKey of each name.
  absl::flat_hash_map<absl::string_view, const v1::ConstantNotes*> constant_notes;
  absl::flat_hash_map<std::string, absl::InlinedVector<Spelling, 1>> spellings;  // By lower case.

  // Empty notes if there are none.
  const v1::ConstantNotes& NotesOn(absl::string_view constant_name) const;

  bool IsSentinel(absl::string_view constant_name) const;

  // Whether any release has a constant of exactly this name.
  bool EverHas(absl::string_view constant_name) const;

  // The spellings that equal `text` but for case.
  absl::Span<const Spelling> SpellingsLike(absl::string_view text) const;

  // These fill the maps, from `notes` and from each release's constants.
  absl::Status IndexNotes();
  void IndexName(absl::string_view constant_name);
};

// What stands in `text` where `qualifier` has its "*". Empty if `text` has another form.
std::optional<absl::string_view> WithoutQualifier(absl::string_view text,
                                                  absl::string_view qualifier);

}  // namespace torchenum::catalog
