#include "cli/connect.h"

#include <utility>

#include "catalog/load.h"
#include "catalog/status_macros.h"
#include "cli/embedded_connection.h"

namespace torchenum::cli {

absl::StatusOr<Client> MakeClient(const Arguments& arguments) {
  if (arguments.server.empty()) {
    ASSIGN_OR_RETURN(auto catalog, catalog::LoadCatalog());
    return Client(Embed(std::move(catalog)));
  }
  return Client(Connect({.address = arguments.server}));
}

}  // namespace torchenum::cli
