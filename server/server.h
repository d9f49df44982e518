#pragma once

#include <functional>

#include "absl/status/status.h"
#include "catalog/catalog.h"
#include "server/options.h"

namespace torchenum::server {

// Serves `catalog` until `wait_for_stop` returns, then stops gracefully. Fails if it cannot start.
absl::Status Serve(const catalog::Catalog& catalog, const Options& options,
                   const std::function<void()>& wait_for_stop);

}  // namespace torchenum::server
