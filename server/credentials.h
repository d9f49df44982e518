#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "server/options.h"

namespace grpc {
class ServerCredentials;
}

namespace torchenum::server {

// Plain text, TLS or mutual TLS, as the options ask. Changed files are picked up while serving.
absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> MakeCredentials(const Options& options);

}  // namespace torchenum::server
