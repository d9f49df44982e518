#pragma once

#include "absl/status/status.h"
#include "grpcpp/support/status.h"

namespace torchenum::server {

// `status` as gRPC sends it, with its payloads in the grpc-status-details-bin trailer.
grpc::Status ToGrpcStatus(const absl::Status& status);

}  // namespace torchenum::server
