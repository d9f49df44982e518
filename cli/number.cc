#include "cli/number.h"

#include <charconv>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "catalog/failure.h"

namespace torchenum::cli {

absl::StatusOr<std::optional<int64_t>> ParseValue(absl::string_view text) {
  absl::string_view digits = absl::StripAsciiWhitespace(text);
  const bool negative = absl::ConsumePrefix(&digits, "-");
  if (!negative) absl::ConsumePrefix(&digits, "+");
  const bool hex = absl::ConsumePrefix(&digits, "0x") || absl::ConsumePrefix(&digits, "0X");

  uint64_t magnitude = 0;
  const char* const end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, magnitude, hex ? 16 : 10);
  if (error == std::errc::invalid_argument || stop != end) return std::nullopt;
  if (error != std::errc() || magnitude > uint64_t{INT64_MAX} + (negative ? 1 : 0)) {
    return catalog::Fail(
        v1::Failure::REASON_OVER_LIMIT,
        absl::StrCat(catalog::Quote(text), " does not fit in a signed 64-bit integer."));
  }
  return static_cast<int64_t>(negative ? -magnitude : magnitude);
}

}  // namespace torchenum::cli
