#pragma once

#include "server/options.h"

namespace torchenum::server {

// Sends spdlog's default logger to stderr, in the chosen format. Call it before any thread starts.
void StartLogging(const Options& options);

}  // namespace torchenum::server
