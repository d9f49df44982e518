#include <algorithm>
#include <array>

#include "catalog/number.h"
#include "catalog/status_macros.h"
#include "cli/commands/commands.h"
#include "cli/lookup_stream.h"

namespace torchenum::cli {
namespace {

template <typename Response>
absl::Status Show(const absl::StatusOr<Response>& reply, const Arguments& arguments, Table& table) {
  RETURN_IF_ERROR(reply.status());
  PrintNotes(reply->notes());
  if (arguments.json) {
    PrintJson(*reply);
  } else {
    table.push_back(ConstantRow(reply->enum_name(), reply->release(), reply->constant()));
  }
  return absl::OkStatus();
}

absl::Status LookUpKey(const Client& client, const Arguments& arguments, const std::string& key,
                       Table& table) {
  ASSIGN_OR_RETURN(const std::optional<int64_t> value, catalog::ParseValue(key));
  if (value) {
    return Show(client.LookupByValue(arguments.enum_name, *value, arguments.release), arguments,
                table);
  }
  return Show(
      client.LookupByName(arguments.enum_name, key, arguments.release, arguments.matching()),
      arguments, table);
}

// Whether another key could fare better.
bool IsAboutTheKey(const absl::Status& error) {
  const std::optional<v1::Failure> failure = GetFailure(error);
  constexpr std::array kAboutTheEnum = {
      v1::Failure::REASON_UNKNOWN_RELEASE, v1::Failure::REASON_UNKNOWN_ENUM,
      v1::Failure::REASON_ENUM_NOT_IN_RELEASE, v1::Failure::REASON_ENUM_NOT_IMPORTED};
  return failure && std::ranges::count(kAboutTheEnum, failure->reason()) == 0;
}

}  // namespace

absl::StatusOr<ExitCode> Lookup(const Client& client, const Arguments& arguments) {
  if (std::ranges::count(arguments.keys, "-") > 0) {
    if (arguments.keys.size() > 1) return absl::InvalidArgumentError("With -, give no other key.");
    return LookUpStream(client, arguments);
  }
  ExitCode worst = ExitCode::kFound;
  Table table;
  for (const std::string& key : arguments.keys) {
    const absl::Status status = LookUpKey(client, arguments, key, table);
    if (status.ok()) continue;
    worst = std::max(worst, Report(status));
    if (!IsAboutTheKey(status)) break;
  }
  PrintTable(table);
  return worst;
}

}  // namespace torchenum::cli
