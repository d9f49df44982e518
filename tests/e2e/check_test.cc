#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "tests/support/files.h"
#include "tests/support/process.h"

namespace torchenum::test {
namespace {

using testing::AllOf;
using testing::FieldsAre;
using testing::HasSubstr;

Outcome Check(const std::string& arguments, const std::string& table) {
  return Shell("torchenum check " + arguments + " --release 2.5 " + WriteFile("table", table));
}

TEST(Check, FindsJavaCppsWrongDispatchKeys) {
  std::string table;
  for (const auto& row : ReadRows("javacpp.tsv")) {
    if (row[0].ends_with(".DispatchKey")) absl::StrAppend(&table, row[1], "\t", row[3], "\n");
  }
  EXPECT_THAT(Check("DispatchKey", table),
              FieldsAre(1, HasSubstr("167 pairs, 99 wrong, 0 unknown, 0 missing"), ""));
}

TEST(Check, OnlyWrongNumbersAndUnknownNamesFail) {
  EXPECT_THAT(
      Check("dtype", "\uFEFFtorch.int8;1\r\nOur dtypes\r\n"),
      FieldsAre(
          0, AllOf(HasSubstr("line 2: not a pair: Our dtypes"), HasSubstr("missing: Byte, Short")),
          ""));
  EXPECT_THAT(Check("dtype", "Flaot,6\nu8,0\n\x1b~,1"),
              FieldsAre(1,
                        AllOf(HasSubstr("Did you mean Float?"), HasSubstr("3 unknown"),
                              testing::Not(HasSubstr("\x1b"))),
                        ""));
  EXPECT_EQ(Check("dtype --exact", "float,6").exit_code, 1);
  EXPECT_THAT(
      Check("dtype --json", "Byte,1").out,
      HasSubstr(
          R"("wrong":[{"line":1,"text":"Byte","value":"1","expectedValue":"0","name":"Byte"}])"));
}

TEST(Check, TellsTitlesFromPairs) {
  EXPECT_THAT(Check("dtype", "Our dtypes, 2024\rTable 1\rtorch.int8   2\rlong int,4\r"),
              FieldsAre(1,
                        AllOf(HasSubstr("line 3: wrong: torch.int8 (Char) is 1, not 2"),
                              HasSubstr("2 pairs, 1 wrong, 0 unknown, 37 missing, 2 not read")),
                        ""));
  EXPECT_THAT(Check("dtype", "version: 2.0\nByte: 0").out, HasSubstr("If this line is a title"));
}

TEST(Check, AFileWithNoPairsIsAnError) {
  for (const char* table : {"", "# Byte,0\n", "Byte,0,uint8\n"}) {
    EXPECT_THAT(Check("dtype", table),
                FieldsAre(2, "", HasSubstr("no line is just a name and a number")));
  }
  EXPECT_THAT(Check("dtype", std::string(100'001, '\n')), FieldsAre(2, "", HasSubstr("limit")));
}

}  // namespace
}  // namespace torchenum::test
