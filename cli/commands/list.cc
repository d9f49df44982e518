#include <iostream>

#include "absl/strings/str_cat.h"
#include "catalog/status_macros.h"
#include "cli/commands/commands.h"

namespace torchenum::cli {
namespace {

absl::StatusOr<ExitCode> ListEnums(const Client& client, const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto reply, client.ListEnums(arguments.release, arguments.filter));
  if (arguments.json) {
    PrintJson(reply);
  } else if (reply.enums().empty()) {
    PrintNote(absl::StrCat("No enum in ", reply.release(), " has such a name."));
  } else {
    Table table = {{absl::StrCat("ENUM IN ", reply.release()), "CONSTANTS", "DESCRIPTION"}};
    for (const v1::EnumInfo& info : reply.enums()) {
      table.push_back({info.name(), absl::StrCat(info.constant_count()), info.description()});
    }
    PrintTable(table);
  }
  return reply.enums().empty() ? ExitCode::kMiss : ExitCode::kFound;
}

absl::StatusOr<ExitCode> ListConstants(const Client& client, const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto reply, client.ListConstants(arguments.enum_name, arguments.release));
  PrintNotes(reply.notes());
  if (arguments.json) {
    PrintJson(reply);
    return ExitCode::kFound;
  }
  std::cout << reply.enum_name() << " in " << reply.release() << '\n';
  Table table = {{"NAME", "VALUE", "ORDINAL", "DESCRIPTION"}};
  for (const v1::Constant& constant : reply.constants()) {
    table.push_back({constant.name(), absl::StrCat(constant.value()),
                     absl::StrCat(constant.ordinal()), Remarks(constant)});
  }
  PrintTable(table);
  return ExitCode::kFound;
}

}  // namespace

absl::StatusOr<ExitCode> List(const Client& client, const Arguments& arguments) {
  return arguments.enum_name.empty() ? ListEnums(client, arguments)
                                     : ListConstants(client, arguments);
}

}  // namespace torchenum::cli
