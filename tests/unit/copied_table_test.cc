#include "cli/copied_table.h"

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"

namespace torchenum::cli {
namespace {

using testing::ElementsAre;

std::vector<std::string> Read(const std::string& text) {
  std::vector<std::string> lines;
  ReadCopiedTable(text, [&lines](const TableLine& line) {
    lines.push_back(line.value ? absl::StrCat(line.number, ": ", line.text, " is ", *line.value)
                               : absl::StrCat(line.number, ": unread"));
  });
  return lines;
}

TEST(CopiedTable, ReadsAPairAsPeopleWriteIt) {
  for (const char* line :
       {"at::kHalf,15", "15;at::kHalf", "at::kHalf\t15\t\t", "\"at::kHalf\",\"15\"",
        " at::kHalf = 0xF,", "\"at::kHalf\": 15,", "15 => 'at::kHalf'", "{\"at::kHalf\", 15U},",
        "| `at::kHalf` | 15 |", "at::kHalf,15.0", "at::kHalf,\u00a0015",
        "at::kHalf = 15, // was 14", "at::kHalf /* 1 */ = 15", "at::kHalf = 15  # 1",
        "at::kHalf(15),", "at::kHalf((byte)(15));"}) {
    EXPECT_THAT(Read(line), ElementsAre("1: at::kHalf is 15")) << line;
  }
  EXPECT_THAT(Read("long int,-1"), ElementsAre("1: long int is -1"));
}

TEST(CopiedTable, LeavesWhatItCouldMisread) {
  for (const char* line : {"name,value", "Table 1", "Half,5,5", "5,5", "Half = 1 << 2,",
                           "Half(1 << (2))", "Half = Float", "Half,5.5", "Half,1.000", "Half,1,000",
                           "Half,99999999999999999999", "Half"}) {
    EXPECT_THAT(Read(line), ElementsAre("1: unread")) << line;
  }
}

TEST(CopiedTable, CountsLinesThroughCommentsAndAnyLineEnding) {
  EXPECT_THAT(Read("Title\r\n\r\n,,\r\n/* A = 1\r\nB = 2 */\r\n# C = 3\rD = 4\n/* open\nE = 5"),
              ElementsAre("1: unread", "7: D is 4", "8: unread", "9: E is 5"));
}

}  // namespace
}  // namespace torchenum::cli
