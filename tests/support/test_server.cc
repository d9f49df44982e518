#include "tests/support/test_server.h"

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"

namespace torchenum::test {

TestServer::TestServer(const std::string& flags, const std::string& listen,
                       const std::string& prelude)
    : Process(absl::StrCat(prelude, " exec torchenum-server --listen ", listen, " ", flags)) {
  Eventually([this] {
    address_ = LoggedAddress("listening on ");
    return !address_.empty() || !Running();
  });
  EXPECT_NE(address_, "") << "the server did not start: " << Err();
}

std::string TestServer::LoggedAddress(const std::string& words) const {
  const std::string log = Err();
  const size_t found = log.find(words);
  if (found == std::string::npos) return "";
  const size_t start = found + words.size();
  return log.substr(start, log.find_first_of(" \"\n", start) - start);
}

}  // namespace torchenum::test
