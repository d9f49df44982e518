#pragma once

#include <memory>

#include "catalog/catalog.h"
#include "torchenum/client.h"

namespace torchenum::cli {

// A Connection that calls the server's handlers in this process, with no socket or thread.
std::shared_ptr<Connection> Embed(std::unique_ptr<const catalog::Catalog> catalog);

}  // namespace torchenum::cli
