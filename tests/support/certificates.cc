#include "tests/support/certificates.h"

#include "absl/strings/substitute.h"
#include "gtest/gtest.h"
#include "tests/support/files.h"
#include "tests/support/process.h"

namespace torchenum::test {
namespace {

constexpr const char* kNewKey =
    "openssl req -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj /CN=$0 -keyout $0.key ";

void MustRun(const std::string& command) {
  const Outcome outcome = Shell(command);
  ASSERT_EQ(outcome.exit_code, 0) << outcome;
}

}  // namespace

void MakeAuthority(const std::string& name) {
  MustRun(absl::Substitute(std::string(kNewKey) + "-x509 -out $0.crt", name));
}

void MakeCertificate(const std::string& name, const std::string& authority, int days) {
  MustRun(absl::Substitute(
      std::string(kNewKey) +
          "-addext subjectAltName=IP:127.0.0.1 | openssl x509 -req -copy_extensions copy "
          "-CA $1.crt -CAkey $1.key -days $2 -out $0.crt",
      name, authority, days));
}

Client TlsClient(const std::string& address, const std::string& authority,
                 const std::string& identity) {
  TlsOptions tls{.root_certificates = ReadFile(ScratchDir() / (authority + ".crt"))};
  if (!identity.empty()) {
    tls.certificate_chain = ReadFile(ScratchDir() / (identity + ".crt"));
    tls.private_key = ReadFile(ScratchDir() / (identity + ".key"));
  }
  return Client(Connect({.address = address, .tls = tls}));
}

}  // namespace torchenum::test
