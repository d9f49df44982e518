#pragma once

namespace torchenum::server {

// Sends spdlog's default logger to stderr. Call it before any thread starts.
void StartLogging();

}  // namespace torchenum::server
