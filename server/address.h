#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace torchenum::server {

struct ListenAddress {
  std::string host;  // An IPv6 address keeps its brackets.
  int port = 0;
  bool loopback_only = true;

  std::string ToString() const;
};

// Reads HOST:PORT and checks that it can be bound. gRPC would wrap a port above 65535, settle for
// some of a name's addresses, and give the cause of a failure only in its own log.
absl::StatusOr<ListenAddress> CheckListenAddress(absl::string_view text);

}  // namespace torchenum::server
