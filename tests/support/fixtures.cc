#include "tests/support/fixtures.h"

#include "catalog/load.h"
#include "cli/embedded_connection.h"
#include "tests/support/files.h"

namespace torchenum::test {
namespace {

testing::Matcher<Error> Is(absl::StatusCode code, v1::Failure::Reason reason,
                           const std::string& words) {
  return testing::FieldsAre(code, reason, testing::HasSubstr(words), testing::_);
}

}  // namespace

const catalog::Catalog& BuiltinCatalog() {
  static const auto kCatalog = Value(catalog::LoadCatalog());
  return *kCatalog;
}

const Client& LocalClient() {
  static const Client kClient(cli::Embed(Value(catalog::LoadCatalog())));
  return kClient;
}

std::vector<ExpectedConstant> ReadConstants(const std::string& name) {
  std::vector<ExpectedConstant> constants;
  for (const auto& row : ReadRows(name)) {
    constants.push_back({row[0], row[1], std::stoi(row[2]), std::stoll(row[3])});
  }
  return constants;
}

std::ostream& operator<<(std::ostream& stream, const Error& error) {
  return stream << error.code << " " << v1::Failure::Reason_Name(error.reason) << " "
                << error.message << " " << testing::PrintToString(error.suggestions);
}

Error ErrorOf(const absl::Status& status) {
  const v1::Failure failure = GetFailure(status).value_or(v1::Failure());
  return {status.code(),
          failure.reason(),
          std::string(status.message()),
          {failure.suggestions().begin(), failure.suggestions().end()}};
}

testing::Matcher<Error> IsNotFound(v1::Failure::Reason reason, const std::string& words) {
  return Is(absl::StatusCode::kNotFound, reason, words);
}

testing::Matcher<Error> IsInvalid(v1::Failure::Reason reason, const std::string& words) {
  return Is(absl::StatusCode::kInvalidArgument, reason, words);
}

}  // namespace torchenum::test
