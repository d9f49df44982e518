#include "gmock/gmock.h"
#include "tests/support/certificates.h"
#include "tests/support/test_server.h"

namespace torchenum::test {
namespace {

using testing::_;
using testing::FieldsAre;
using testing::HasSubstr;

class Tls : public testing::Test {
 protected:
  Tls() {
    MakeAuthority("ours");
    MakeAuthority("foreign");
    MakeCertificate("server", "ours");
    MakeCertificate("friend", "ours");
    MakeCertificate("stranger", "foreign");
  }

  const std::string flags = "--tls-cert server.crt --tls-key server.key ";
};

TEST_F(Tls, NoPortAnswersALookUpWithoutIt) {
  const TestServer server(flags + "--health-listen 127.0.0.1:0");
  EXPECT_TRUE(TlsClient(server.address(), "ours").LookupByValue("dtype", 15).ok());
  EXPECT_TRUE(absl::IsUnavailable(TlsClient(server.address(), "foreign").CheckHealth()));
  EXPECT_TRUE(absl::IsUnavailable(server.MakeClient().LookupByValue("dtype", 15).status()));

  const Client probe(Connect({server.LoggedAddress("health on ")}));
  EXPECT_TRUE(probe.CheckHealth().ok());
  EXPECT_TRUE(absl::IsUnimplemented(probe.LookupByValue("dtype", 15).status()));
}

TEST_F(Tls, MutualTlsAdmitsOnlyTheAuthoritysClients) {
  const TestServer server(flags + "--tls-client-ca ours.crt");
  const std::string command = "torchenum health --tls-ca ours.crt --server " + server.address();
  EXPECT_EQ(Shell(command + " --tls-cert friend.crt --tls-key friend.key").exit_code, 0);
  EXPECT_EQ(Shell(command + " --tls-cert stranger.crt --tls-key stranger.key").exit_code, 3);
  EXPECT_EQ(Shell(command).exit_code, 3);
  EXPECT_THAT(Shell(command + " --tls-cert friend.crt --tls-key stranger.key"),
              FieldsAre(2, "", HasSubstr("does not match")));
}

TEST_F(Tls, BadFilesStopTheStartWithTheCause) {
  MakeCertificate("old", "ours", 0);
  Shell(
      "echo junk >junk.pem; openssl pkey -in server.key -aes128 -passout pass:x -out locked.key;"
      "openssl genrsa -out rsa.key");
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"--tls-cert server.crt --tls-key absent.key", "absent.key for TLS: No such file"},
      {"--tls-cert server.crt --tls-key junk.pem", "junk.pem for TLS: expected a PEM private key"},
      {"--tls-cert server.crt --tls-key locked.key", "no passphrase"},
      {"--tls-cert junk.pem --tls-key server.key", "junk.pem for TLS: expected PEM certificates"},
      {"--tls-cert server.crt --tls-key friend.key", "does not match server.crt"},
      {"--tls-cert server.crt --tls-key rsa.key", "does not match server.crt"},
      {"--tls-cert old.crt --tls-key old.key", "expired"},
      {flags + "--tls-client-ca junk.pem", "junk.pem for TLS: expected PEM certificates"},
  };
  for (const auto& [bad_flags, words] : cases) {
    EXPECT_THAT(Shell("timeout 20 torchenum-server --listen 127.0.0.1:0 " + bad_flags),
                FieldsAre(1, _, HasSubstr(words)));
  }
}

TEST_F(Tls, PicksUpARenewalEvenAfterAHalfDoneOne) {
  const TestServer server(flags);
  Shell("cp stranger.key server.key; sleep 1.5; cp stranger.crt server.crt");
  EXPECT_TRUE(
      Eventually([&] { return TlsClient(server.address(), "foreign").CheckHealth().ok(); }));
}

TEST_F(Tls, FilesSavedOnWindowsWork) {
  Shell(R"(sed -i 's/$/\r/' server.crt server.key ours.crt)");
  const TestServer server(flags);
  EXPECT_EQ(Shell("torchenum health --tls-ca ours.crt --server " + server.address()).exit_code, 0);
}

}  // namespace
}  // namespace torchenum::test
