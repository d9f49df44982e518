#include <csignal>

#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "google/protobuf/struct.pb.h"
#include "google/protobuf/util/json_util.h"
#include "tests/support/raw_client.h"
#include "tests/support/test_server.h"

namespace torchenum::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::vector<std::string> LogLines(TestServer& server) {
  return absl::StrSplit(server.Stop(SIGTERM).err, '\n', absl::SkipEmpty());
}

TEST(Metrics, CountCallsByMethodAndCode) {
  const TestServer server("--metrics-listen 127.0.0.1:0");
  const Client client = server.MakeClient();
  EXPECT_TRUE(client.LookupByName("dtype", "Float").ok());
  EXPECT_FALSE(client.LookupByName("dtype", "zebra").ok());
  EXPECT_FALSE(client.LookupByName("zebra", "Float").ok());
  ASSERT_TRUE(Eventually(
      [&] { return Sum(server.Metrics(), "torchenum_call_duration_seconds_count") == 3; }));
  ASSERT_TRUE(Eventually([&] { return Sum(server.Metrics(), "torchenum_calls_in_flight") == 0; }));

  const std::string page = server.Metrics();
  EXPECT_EQ(Sum(page, R"(torchenum_calls_total{code="OK",method="LookupByName"})"), 1);
  EXPECT_EQ(Sum(page, R"(torchenum_calls_total{code="NOT_FOUND",method="LookupByName"})"), 2);
  EXPECT_EQ(Sum(page, "torchenum_build_info{"), 1);
  EXPECT_THAT(page, Not(HasSubstr("zebra")));
}

TEST(Logs, CallersCannotFloodThem) {
  TestServer server;
  RawClient client(server.address());
  for (int i = 0; i < 200; ++i) {
    RawClient::Call& call = client.Start("/torchenum.v1.EnumService/LookupByName", "\x0a\x01\xff");
    EXPECT_EQ(client.Finish(call), absl::StatusCode::kInvalidArgument);
  }
  const std::vector<std::string> lines = LogLines(server);
  EXPECT_EQ(lines.size(), 12);  // Start, stop, and ten lines of Protobuf's about UTF-8.
  EXPECT_THAT(lines, testing::Contains(HasSubstr("muted")));
}

TEST(Logs, CallersCannotForgeALine) {
  const std::string forgery = "x\"}\n{\"level\":\"error\",\"message\":\"forged\"}\u2028";
  for (const std::string format : {"text", "json"}) {
    TestServer server("--log-level debug --log-format " + format);
    EXPECT_FALSE(server.MakeClient().LookupByName("dtype", forgery).ok());
    const std::vector<std::string> lines = LogLines(server);
    EXPECT_THAT(lines, testing::Contains(HasSubstr("LookupByName")).Times(1));
    for (const std::string& line : lines) {
      EXPECT_THAT(line, testing::StartsWith(format == "json" ? R"({"time":"2)" : "2"));
      if (format == "text") continue;
      google::protobuf::Struct entry;
      ASSERT_TRUE(google::protobuf::util::JsonStringToMessage(line, &entry).ok()) << line;
      EXPECT_NE(entry.fields().at("level").string_value(), "error");
    }
  }
}

}  // namespace
}  // namespace torchenum::test
