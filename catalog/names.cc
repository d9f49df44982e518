#include "catalog/names.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"

namespace torchenum::catalog {

std::string EnumKey(absl::string_view name) {
  std::string key;
  key.reserve(name.size());
  for (size_t i = 0; i < name.size(); ++i) {
    const bool separator = name.substr(i, 2) == "::";
    key += separator ? '.' : absl::ascii_tolower(name[i]);
    if (separator) ++i;
  }
  return key;
}

absl::string_view Unqualified(absl::string_view name) {
  const size_t separator = name.find_last_of(".:");
  return separator == absl::string_view::npos ? name : name.substr(separator + 1);
}

absl::string_view StripSpaceAndQuotes(absl::string_view text) {
  // No-break, narrow and zero-width spaces and curly quotes come with text pasted from a page.
  static constexpr std::array<absl::string_view, 15> kPadding = {
      " ",      "\t",     "\r",     "\n",     "\"",     "'",      "`",     "\u00a0",
      "\u202f", "\u200b", "\ufeff", "\u2018", "\u2019", "\u201c", "\u201d"};
  const auto plain = [](char c) { return absl::ascii_isalnum(c); };
  const auto strip_front = [&text](absl::string_view pad) {
    return absl::ConsumePrefix(&text, pad);
  };
  const auto strip_back = [&text](absl::string_view pad) {
    return absl::ConsumeSuffix(&text, pad);
  };
  while (!text.empty() && !plain(text.front()) && std::ranges::any_of(kPadding, strip_front)) {
  }
  while (!text.empty() && !plain(text.back()) && std::ranges::any_of(kPadding, strip_back)) {
  }
  return text;
}

std::string MirrorPrefix(absl::string_view enum_name) {
  const absl::string_view name = absl::StripPrefix(Unqualified(enum_name), "_");
  std::string prefix;
  for (size_t i = 0; i < name.size(); ++i) {
    const bool before_lower = i + 1 < name.size() && absl::ascii_islower(name[i + 1]);
    if (i > 0 && name[i - 1] != '_' && absl::ascii_isupper(name[i]) &&
        (before_lower || !absl::ascii_isupper(name[i - 1]))) {
      prefix += '_';
    }
    prefix += absl::ascii_toupper(name[i]);
  }
  return prefix + '_';
}

std::string MirrorSuffix(absl::string_view constant_name) {
  std::string suffix;
  while (absl::ConsumePrefix(&constant_name, "_")) suffix += "UNDERSCORE_";
  return suffix + absl::AsciiStrToUpper(constant_name);
}

}  // namespace torchenum::catalog
