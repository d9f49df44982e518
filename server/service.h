#pragma once

#include <memory>

#include "catalog/catalog.h"
#include "server/metrics.h"

namespace grpc {
class Service;
}

namespace torchenum::server {

// EnumService on gRPC's callback API. The arguments must outlive it.
std::unique_ptr<grpc::Service> MakeService(const catalog::Catalog& catalog, const Metrics& metrics);

}  // namespace torchenum::server
