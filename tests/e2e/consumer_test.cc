// Builds tests/consumer in each of the ways that users get a client.

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "tests/support/files.h"
#include "tests/support/test_server.h"

namespace torchenum::test {
namespace {

void ExpectConsumerWorks(const std::string& set_up, const std::string& cmake_flag) {
  const Outcome built = Shell(absl::StrCat("set -e; source='", SourceDir().string(), "' build='",
                                           BuildDir().string(), "'\n", set_up, R"(
      cmake -G Ninja -S "$source/tests/consumer" -B consumer \
        -C "$build/tests/toolchain_cache.cmake" \
        -DCMAKE_DISABLE_FIND_PACKAGE_{spdlog,CLI11,GTest,prometheus-cpp,benchmark}=ON )",
                                           cmake_flag, "\ncmake --build consumer"));
  ASSERT_EQ(built.exit_code, 0) << built;
  const TestServer server;
  EXPECT_THAT(Shell("consumer/quickstart " + server.address()),
              testing::FieldsAre(0, "BFloat16\n", ""));
}

TEST(Consumer, UsesAnInstall) {
  ExpectConsumerWorks(R"(cmake --install "$build" --prefix "$PWD/first"; mv first moved)",
                      R"(-Dtorchenum_ROOT="$PWD/moved")");
  for (const char* file :
       {"bin/torchenum", "bin/torchenum-server", "include/torchenum/v1/enum_service.proto",
        "include/torchenum/mirror/v1/scalar_type.proto"}) {
    EXPECT_TRUE(std::filesystem::exists(ScratchDir() / "moved" / file)) << file;
  }
}

TEST(Consumer, PythonFollowsTheManual) {
  const std::string page = ReadFile(SourceDir() / "docs/api.md");
  const std::string program = ReadFile(SourceDir() / "tests/consumer/quickstart.py");
  EXPECT_THAT(page, testing::HasSubstr(program));
  WriteFile("quickstart.py", program);
  const size_t start = page.find("protoc -I");
  const std::string commands = page.substr(start, page.find("```", start) - start);

  const TestServer server;
  const Outcome outcome = Shell(absl::StrCat(
      "set -e; cmake --install '", BuildDir().string(), "' --prefix prefix >&2\n",
      absl::StrReplaceAll(commands,
                          {{"/usr/local", "prefix"}, {"localhost:50051", server.address()}})));
  EXPECT_THAT(outcome, testing::FieldsAre(0, "BFloat16\n", testing::_));
}

TEST(Consumer, FetchesFromGit) {
  ExpectConsumerWorks(R"(
      git init -q -b main repository
      git -C repository --work-tree="$source" add .
      git -C repository -c user.name=test -c user.email=test@localhost commit -q -m Snapshot)",
                      R"(-DTORCHENUM_GIT_URL="file://$PWD/repository")");
}

}  // namespace
}  // namespace torchenum::test
