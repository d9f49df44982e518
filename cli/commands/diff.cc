#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "catalog/status_macros.h"
#include "cli/commands/commands.h"

namespace torchenum::cli {
namespace {

Row ChangeRow(const v1::Change& change) {
  const std::string kind = v1::Change::Kind_Name(change.kind());
  const char* const absent = change.kind() == v1::Change::KIND_UNKNOWN ? "?" : "-";
  return {change.enum_name(), change.name().empty() ? "(not imported)" : change.name(),
          absl::AsciiStrToLower(absl::StripPrefix(kind, "KIND_")),
          change.has_from_value() ? absl::StrCat(change.from_value()) : absent,
          change.has_to_value() ? absl::StrCat(change.to_value()) : absent};
}

}  // namespace

absl::StatusOr<ExitCode> Diff(const Client& client, const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto reply,
                   client.Diff(arguments.release, arguments.to_release, arguments.enum_name));
  PrintNotes(reply.notes());
  if (arguments.json) {
    PrintJson(reply);
    return ExitCode::kFound;
  }
  Table table = {{"ENUM", "NAME", "CHANGE", reply.from_release(), reply.to_release()}};
  int unknown = 0;
  for (const v1::Change& change : reply.changes()) {
    if (reply.enum_name().empty() && change.kind() == v1::Change::KIND_UNKNOWN) {
      ++unknown;
    } else {
      table.push_back(ChangeRow(change));
    }
  }
  PrintTable(table);
  if (unknown > 0) {
    PrintNote(absl::StrCat(unknown,
                           " enums were not imported for both releases, so their changes are "
                           "unknown. --json lists them."));
  }
  return ExitCode::kFound;
}

}  // namespace torchenum::cli
