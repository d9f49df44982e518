#include <iostream>

#include "catalog/status_macros.h"
#include "cli/commands/commands.h"
#include "cli/mirror_file.h"

namespace torchenum::cli {

absl::StatusOr<ExitCode> Export(const Client& client, const Arguments& arguments) {
  if (arguments.json) return absl::InvalidArgumentError("export writes no JSON; use list --json.");
  ASSIGN_OR_RETURN(const auto reply, client.ListConstants(arguments.enum_name, arguments.release));
  ASSIGN_OR_RETURN(const std::string text, WriteMirrorFile(reply, arguments.package));
  PrintNotes(reply.notes());
  std::cout << text;
  return ExitCode::kFound;
}

}  // namespace torchenum::cli
