#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"

namespace torchenum::cli {

struct TableLine {
  int number = 0;                // From 1.
  absl::string_view text;        // The name if there is a value, or else the whole line.
  std::optional<int64_t> value;  // Set if the line is a name and a number.
};

// Reads a table of names and numbers, in any of the forms that docs/cli.md lists. Visits every line
// that is neither blank nor a comment.
void ReadCopiedTable(absl::string_view text, absl::FunctionRef<void(const TableLine&)> visit);

}  // namespace torchenum::cli
