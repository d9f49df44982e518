#pragma once

#include "absl/status/statusor.h"
#include "cli/commands/commands.h"

namespace torchenum::cli {

// Writes a line to stdout for each line of stdin, in order, in constant memory. What has been read
// is answered at once, so this can sit in a live pipeline.
absl::StatusOr<ExitCode> LookUpStream(const Client& client, const Arguments& arguments);

}  // namespace torchenum::cli
