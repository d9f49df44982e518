#include "server/methods.h"

#include "tests/support/fixtures.h"

namespace torchenum::test {
namespace {

TEST(Methods, AreExactlyTheServicesRpcs) {
  const auto& service = *v1::ListEnumsRequest::descriptor()->file()->service(0);
  std::vector<std::string> declared;
  for (int i = 0; i < service.method_count(); ++i) {
    declared.emplace_back(service.method(i)->name());
    EXPECT_EQ(service.method(i)->options().idempotency_level(),
              google::protobuf::MethodOptions::NO_SIDE_EFFECTS);
  }
  std::vector<std::string> served;
  for (const server::Method& method : server::Methods()) served.push_back(method.name);
  EXPECT_EQ(served, declared);
}

TEST(Methods, RefuseBytesThatAreNoRequest) {
  for (const server::Method& method : server::Methods()) {
    EXPECT_THAT(ErrorOf(method.call(BuiltinCatalog(), "\x0a\x7f")),
                IsInvalid(v1::Failure::REASON_MALFORMED_INPUT, method.name + "Request"));
  }
}

}  // namespace
}  // namespace torchenum::test
