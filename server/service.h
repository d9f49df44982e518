#pragma once

#include <memory>

#include "catalog/catalog.h"

namespace grpc {
class Service;
}

namespace torchenum::server {

// EnumService on gRPC's callback API. `catalog` must outlive it.
std::unique_ptr<grpc::Service> MakeService(const catalog::Catalog& catalog);

}  // namespace torchenum::server
