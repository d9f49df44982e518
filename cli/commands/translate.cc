#include "catalog/number.h"
#include "catalog/status_macros.h"
#include "cli/commands/commands.h"

namespace torchenum::cli {

absl::StatusOr<ExitCode> Translate(const Client& client, const Arguments& arguments) {
  if (arguments.to_enum_name.empty() && arguments.to_release.empty()) {
    return absl::InvalidArgumentError("translate needs --to, --to-release or both.");
  }
  v1::TranslateRequest request;
  request.set_enum_name(arguments.enum_name);
  request.set_release(arguments.release);
  ASSIGN_OR_RETURN(const std::optional<int64_t> value, catalog::ParseValue(arguments.operand));
  if (value) {
    request.set_value(*value);
  } else {
    request.set_name(arguments.operand);
  }
  request.set_loose(!arguments.exact);
  request.set_to_enum_name(arguments.to_enum_name);
  request.set_to_release(arguments.to_release);

  ASSIGN_OR_RETURN(const auto reply, client.Translate(request));
  PrintNotes(reply.notes());
  if (arguments.json) {
    PrintJson(reply);
    return ExitCode::kFound;
  }
  const auto row = [](const char* label, const v1::QualifiedConstant& side) {
    Row cells = ConstantRow(side.enum_name(), side.release(), side.constant());
    cells.insert(cells.begin(), label);
    return cells;
  };
  PrintTable({row("from", reply.source()), row("to", reply.target())});
  return ExitCode::kFound;
}

}  // namespace torchenum::cli
