#pragma once

#include "absl/status/statusor.h"
#include "cli/commands/commands.h"
#include "torchenum/client.h"

namespace torchenum::cli {

// A client of the server that the arguments name, or else of one embedded in this process.
absl::StatusOr<Client> MakeClient(const Arguments& arguments);

}  // namespace torchenum::cli
