#include "server/credentials.h"

#include "catalog/status_macros.h"
#include "grpcpp/security/server_credentials.h"
#include "tls/check_files.h"

// Current gRPC deprecates these calls in favour of ones that Debian's lacks.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace torchenum::server {

absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> MakeCredentials(const Options& options) {
  const tls::Files files = {options.tls_cert, options.tls_key, options.tls_client_ca};
  if (files.certificate_chain.empty()) return grpc::InsecureServerCredentials();
  RETURN_IF_ERROR(tls::CheckFiles(files));

  constexpr unsigned kRereadSeconds = 1;
  grpc::experimental::TlsServerCredentialsOptions tls(
      std::make_shared<grpc::experimental::FileWatcherCertificateProvider>(
          files.private_key, files.certificate_chain, files.authorities, kRereadSeconds));
  tls.watch_identity_key_cert_pairs();
  if (!files.authorities.empty()) {
    tls.watch_root_certs();
    tls.set_cert_request_type(GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  }
  return grpc::experimental::TlsServerCredentials(tls);
}

}  // namespace torchenum::server
