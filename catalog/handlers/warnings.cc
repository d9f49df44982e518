#include "catalog/handlers/warnings.h"

#include "absl/strings/match.h"
#include "catalog/failure.h"

namespace torchenum::catalog {
namespace {

bool IsRiskyAlias(const Lineage& lineage, absl::string_view enum_name) {
  return absl::EqualsIgnoreCase(enum_name, lineage.notes->risky_alias().name());
}

void AddNote(v1::Note::Kind kind, const std::string& text, Notes& notes) {
  v1::Note& note = *notes.Add();
  note.set_kind(kind);
  note.set_text(text);
}

}  // namespace

void WarnOfShortName(const Lineage& found, absl::string_view enum_name, Notes& notes) {
  if (!IsRiskyAlias(found, enum_name)) return;
  AddNote(v1::Note::KIND_SHORT_ENUM_NAME, found.notes->risky_alias().warning(), notes);
}

absl::Status WarnOfShortName(const Lineage& found, absl::string_view enum_name,
                             const absl::Status& miss) {
  if (!absl::IsNotFound(miss) || !IsRiskyAlias(found, enum_name)) return miss;
  return WithHint(miss, found.notes->risky_alias().warning());
}

}  // namespace torchenum::catalog
