#include "cli/connect.h"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <utility>

#include "catalog/load.h"
#include "catalog/status_macros.h"
#include "cli/embedded_connection.h"
#include "tls/check_files.h"

namespace torchenum::cli {
namespace {

// Empty for an empty path.
std::string ReadPem(const std::string& path) {
  return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
}

}  // namespace

absl::StatusOr<Client> MakeClient(const Arguments& arguments) {
  if (arguments.server.empty()) {
    ASSIGN_OR_RETURN(auto catalog, catalog::LoadCatalog(arguments.catalogs));
    return Client(Embed(std::move(catalog)));
  }
  // Unless told otherwise, newer gRPC logs routine events, such as a closed idle connection.
  setenv("GRPC_VERBOSITY", "ERROR", 0);
  ConnectOptions options{.address = arguments.server,
                         .timeout = std::chrono::ceil<std::chrono::milliseconds>(
                             std::chrono::duration<double>(arguments.timeout_seconds))};
  if (arguments.tls || !arguments.tls_ca.empty() || !arguments.tls_cert.empty()) {
    RETURN_IF_ERROR(tls::CheckFiles({arguments.tls_cert, arguments.tls_key, arguments.tls_ca}));
    options.tls = {.root_certificates = ReadPem(arguments.tls_ca),
                   .certificate_chain = ReadPem(arguments.tls_cert),
                   .private_key = ReadPem(arguments.tls_key)};
  }
  return Client(Connect(options));
}

}  // namespace torchenum::cli
