#pragma once

namespace torchenum::server {

// Sends gRPC's and Protobuf's log lines to spdlog. Callers can provoke such lines and put text in
// them, so each is escaped and cut short, and only a few pass each minute.
void CaptureLibraryLogs();

}  // namespace torchenum::server
