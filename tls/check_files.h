#pragma once

#include <string>

#include "absl/status/status.h"

namespace torchenum::tls {

// Paths of PEM files. An empty one is not in use.
struct Files {
  std::string certificate_chain;
  std::string private_key;
  std::string authorities;
};

// Says why the files are unusable. gRPC accepts them unseen, and then fails every handshake.
absl::Status CheckFiles(const Files& files);

}  // namespace torchenum::tls
