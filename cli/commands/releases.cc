#include "catalog/status_macros.h"
#include "cli/commands/commands.h"

namespace torchenum::cli {

absl::StatusOr<ExitCode> Releases(const Client& client, const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto reply, client.ListReleases());
  if (arguments.json) {
    PrintJson(reply);
    return ExitCode::kFound;
  }
  Table table = {{"RELEASE", "IMPORTED FROM"}};
  for (const v1::ReleaseInfo& release : reply.releases()) {
    Row& row = table.emplace_back(Row{release.name(), release.imported_from()});
    if (release.name() == reply.default_release()) row.emplace_back("default");
    if (release.custom()) row.emplace_back("custom");
  }
  PrintTable(table);
  return ExitCode::kFound;
}

}  // namespace torchenum::cli
