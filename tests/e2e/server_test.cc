#include <csignal>

#include "gmock/gmock.h"
#include "tests/support/test_server.h"

namespace torchenum::test {
namespace {

using testing::FieldsAre;
using testing::HasSubstr;

testing::Matcher<Outcome> FailsWithOneLine(const std::string& words) {
  return FieldsAre(testing::AnyOf(1, 2), "",
                   testing::AllOf(HasSubstr(words), testing::MatchesRegex("[^\n]+\n")));
}

TEST(Server, StopsCleanlyOnASignal) {
  for (const int signal : {SIGTERM, SIGINT}) {
    TestServer server;
    EXPECT_TRUE(server.MakeClient().CheckHealth().ok());
    EXPECT_EQ(server.Stop(signal).exit_code, 0);
  }
}

TEST(Server, RefusesABusyPort) {
  const TestServer first;
  EXPECT_THAT(Shell("torchenum-server --listen " + first.address()),
              FailsWithOneLine("Address already in use"));
}

TEST(Server, NamesABadFlag) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"--colour", "--colour"},
      {"--listen 50051", "HOST:PORT"},
      {"--listen ::1:50051", "HOST:PORT"},
      {"--listen 127.0.0.1:117540", "65535"},
      {"--listen 127.0.0.1:http", "65535"},
  };
  for (const auto& [flags, words] : cases) {
    EXPECT_THAT(Shell("torchenum-server " + flags), FailsWithOneLine(words));
  }
}

TEST(Server, ReadsFlagsFromTheEnvironment) {
  EXPECT_THAT(Shell("TORCHENUM_LISTEN=nonsense torchenum-server"), FailsWithOneLine("nonsense"));
}

TEST(Server, PrintsHelpAndVersion) {
  EXPECT_THAT(Shell("torchenum-server --help"), FieldsAre(0, HasSubstr("127.0.0.1:50051"), ""));
  EXPECT_THAT(Shell("torchenum-server --version"),
              FieldsAre(0, testing::MatchesRegex("torchenum-server [0-9.]+\n"), ""));
}

}  // namespace
}  // namespace torchenum::test
