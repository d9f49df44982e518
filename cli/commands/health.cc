#include <iostream>

#include "catalog/status_macros.h"
#include "cli/commands/commands.h"

namespace torchenum::cli {

absl::StatusOr<ExitCode> Health(const Client& client, const Arguments& arguments) {
  RETURN_IF_ERROR(client.CheckHealth());
  if (arguments.server.empty()) PrintNote("With no --server, this is only the embedded server.");
  std::cout << (arguments.json ? R"({"status":"SERVING"})" : "SERVING") << '\n';
  return ExitCode::kFound;
}

}  // namespace torchenum::cli
