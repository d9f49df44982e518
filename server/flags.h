#pragma once

#include <optional>

#include "server/options.h"

namespace torchenum::server {

// Fills `options` from the command line and the environment. Returns an exit code if the program
// should stop, having printed the help, the version or what was wrong.
std::optional<int> ParseFlags(int argc, char** argv, Options& options);

}  // namespace torchenum::server
