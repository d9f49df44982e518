#include "absl/strings/str_cat.h"
#include "catalog/failure.h"
#include "catalog/status_macros.h"
#include "cli/commands/commands.h"

namespace torchenum::cli {

absl::StatusOr<ExitCode> Search(const Client& client, const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto reply, client.Search(arguments.operand, arguments.release));
  PrintNotes(reply.notes());
  if (arguments.json) {
    PrintJson(reply);
  } else {
    Table table;
    for (const v1::Match& match : reply.matches()) {
      table.push_back(ConstantRow(match.enum_name(), reply.release(), match.constant()));
    }
    PrintTable(table);
  }
  if (!reply.matches().empty()) return ExitCode::kFound;
  return absl::NotFoundError(
      absl::StrCat("Nothing in ", reply.release(), " matches ", catalog::Quote(arguments.operand),
                   ". Try a shorter word, another --release, or `list --filter` for an enum."));
}

}  // namespace torchenum::cli
