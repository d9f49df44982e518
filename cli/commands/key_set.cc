#include <iostream>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "catalog/failure.h"
#include "catalog/number.h"
#include "catalog/status_macros.h"
#include "cli/commands/commands.h"

namespace torchenum::cli {

absl::StatusOr<ExitCode> KeySet(const Client& client, const Arguments& arguments) {
  ASSIGN_OR_RETURN(const std::optional<uint64_t> bits, catalog::ParseBits(arguments.operand));
  if (!bits) {
    return absl::InvalidArgumentError(catalog::Quote(arguments.operand) +
                                      " is no decimal or 0x number.");
  }
  ASSIGN_OR_RETURN(const auto reply, client.DecodeKeySet(*bits, arguments.release));
  if (arguments.json) {
    PrintJson(reply);
  } else {
    const auto add_name = [](std::string* line, const v1::Constant& key) { *line += key.name(); };
    std::cout << (reply.keys().empty() ? "(no keys)" : absl::StrJoin(reply.keys(), ", ", add_name))
              << '\n';
  }
  if (reply.unpaired_bits() != 0) {
    PrintNote(
        absl::StrCat("The bits 0x", absl::Hex(reply.unpaired_bits()),
                     " are part of no key: a backend needs a functionality, and the reverse."));
  }
  if (reply.unknown_bits() == 0) return ExitCode::kFound;
  return absl::NotFoundError(absl::StrCat("The bits 0x", absl::Hex(reply.unknown_bits()),
                                          " mean nothing in ", reply.release(),
                                          ". Is the set from another release?"));
}

}  // namespace torchenum::cli
