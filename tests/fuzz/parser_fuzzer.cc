// Feeds text to the parsers of spellings, releases, copied tables and release files.

#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "catalog/find_enum.h"
#include "catalog/find_release.h"
#include "catalog/release_file.h"
#include "catalog/spelling.h"
#include "cli/copied_table.h"
#include "tests/fuzz/fuzz.h"

namespace torchenum::test {
namespace {

// A byte from 0x80 on stands for a word, so that a short run gets past the first comparison.
std::string Expand(absl::string_view input) {
  static constexpr std::array kWords = {"torch.",
                                        "np.",
                                        "at::",
                                        "ScalarType",
                                        "::",
                                        "=",
                                        "Half",
                                        "float",
                                        "Tensor(",
                                        ")",
                                        "SCALAR_TYPE_",
                                        "UNDERSCORE_",
                                        "\u00a0",
                                        "2.5",
                                        ".1",
                                        "+cu124",
                                        "-1.5.11",
                                        ".dev",
                                        "/*",
                                        "*/",
                                        "0x",
                                        "\r\n",
                                        "format_version: 1 release: 'r' complete: true ",
                                        "enums { name: 'E' ",
                                        "constants { name: 'A' value: 1 } ",
                                        "omitted { name: 'O' reason: '",
                                        "}",
                                        "'"};
  std::string text;
  for (const char byte : input) {
    text += absl::ascii_isascii(byte) ? std::string(1, byte)
                                      : kWords[static_cast<uint8_t>(byte) % kWords.size()];
  }
  return text;
}

void FuzzSpelling(const std::string& text) {
  const catalog::Enum& dtypes = *catalog::FindEnum(FuzzedCatalog(), "dtype", "").value();
  const catalog::Reading reading = ReadLoosely(dtypes, catalog::StripSpaceAndQuotes(text));
  Require(!reading.ordinal || reading.names.size() == 1, "an ambiguity is never answered", text);
}

void FuzzRelease(const std::string& text) {
  const auto release = catalog::FindRelease(FuzzedCatalog(), text);
  Require(!release.ok() || !absl::StrContains(text.substr(0, text.find('+')), "dev"),
          "no nightly resolves", text);
}

void FuzzTable(const std::string& text) {
  int previous = 0;
  cli::ReadCopiedTable(text, [&](const cli::TableLine& line) {
    Require(std::exchange(previous, line.number) < line.number, "lines come once, in order", text);
  });
}

void FuzzReleaseFile(const std::string& text) {
  const auto file = catalog::ParseReleaseFile(text);
  if (!file.ok()) return;
  const auto again = catalog::ParseReleaseFile(catalog::FormatReleaseFile(*file));
  Require(again.ok() && again->SerializeAsString() == file->SerializeAsString(),
          "what is read can be written", text);
}

}  // namespace
}  // namespace torchenum::test

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  const std::string text = torchenum::test::Expand({data, size});
  torchenum::test::FuzzSpelling(text);
  torchenum::test::FuzzRelease(text);
  torchenum::test::FuzzTable(text);
  torchenum::test::FuzzReleaseFile(text);
  return 0;
}
