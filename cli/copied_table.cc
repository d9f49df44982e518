#include "cli/copied_table.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "catalog/names.h"
#include "catalog/number.h"

namespace torchenum::cli {
namespace {

// `text` without the comments of C, Python and their kin, and with the same lines.
std::string WithoutComments(absl::string_view text) {
  std::string kept;
  while (!text.empty()) {
    size_t length = 1;
    if (absl::StartsWith(text, "/*")) {
      // One that never closes stays, so that what follows it is not lost.
      const size_t end = text.find("*/", 2);
      if (end == absl::string_view::npos) return kept.append(text.data(), text.size());
      length = end + 2;
      kept.append(std::count(text.begin(), text.begin() + length, '\n'), '\n');
    } else if (absl::StartsWith(text, "//") || text.front() == '#') {
      length = std::min(text.find('\n'), text.size());
    } else {
      kept += text.front();
    }
    text.remove_prefix(length);
  }
  return kept;
}

// The first three fields that are not empty. The "::" of a qualified name separates nothing.
std::vector<absl::string_view> Fields(absl::string_view line) {
  std::vector<absl::string_view> fields;
  for (size_t start = 0, end = 0; start <= line.size() && fields.size() < 3; start = end + 1) {
    for (end = start; (end = line.find_first_of(",;\t|=:{}[]", end)) < line.size(); end += 2) {
      if (line.substr(end, 2) != "::") break;
    }
    end = std::min(end, line.size());
    const absl::string_view field = catalog::StripSpaceAndQuotes(line.substr(start, end - start));
    if (!field.empty()) fields.push_back(field);
    if (line.substr(end, 2) == "=>") ++end;
  }
  return fields;
}

// Also as source code and spreadsheets write a whole number: "15U", "15L", "15.0".
std::optional<int64_t> Number(absl::string_view field) {
  field = field.substr(0, field.find_last_not_of("uUlL") + 1);
  if (const size_t point = field.find_last_not_of('0');
      point < field.size() && field[point] == '.') {
    // "1.000" may well be a thousand.
    if (field.size() - point != 4) field = field.substr(0, point);
  }
  return catalog::ParseValue(field).value_or(std::nullopt);
}

// Java's "Name(3)", and JavaCPP's "Name((byte)(3))".
std::vector<absl::string_view> ConstructorFields(absl::string_view field) {
  const size_t open = field.find('(');
  if (open == absl::string_view::npos || !absl::EndsWith(field, ")")) return {};
  absl::string_view argument = field.substr(0, field.find_last_not_of(')') + 1);
  const absl::string_view cast = argument.substr(open, argument.find_last_of("()") + 1 - open);
  if (!std::ranges::all_of(cast, [](char c) {
        return absl::ascii_islower(c) || c == '(' || c == ')' || c == ' ';
      })) {
    return {};  // An expression, such as "(1 << (2))".
  }
  argument.remove_prefix(open + cast.size());
  return {catalog::StripSpaceAndQuotes(field.substr(0, open)), argument};
}

}  // namespace

void ReadCopiedTable(absl::string_view text, absl::FunctionRef<void(const TableLine&)> visit) {
  const std::string lines =
      WithoutComments(absl::StrReplaceAll(text, {{"\r\n", "\n"}, {"\r", "\n"}}));
  int number = 0;
  for (const absl::string_view line : absl::StrSplit(lines, '\n')) {
    ++number;
    std::vector<absl::string_view> fields = Fields(line);
    if (fields.empty()) continue;
    if (fields.size() == 1) fields = ConstructorFields(fields.front());

    TableLine read{number, absl::StripAsciiWhitespace(line)};
    if (fields.size() == 2) {
      const std::optional<int64_t> first = Number(fields[0]);
      const std::optional<int64_t> second = Number(fields[1]);
      if (first && !second) read = {number, fields[1], first};
      if (second && !first) read = {number, fields[0], second};
    }
    visit(read);
  }
}

}  // namespace torchenum::cli
