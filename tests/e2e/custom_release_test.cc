#include "gmock/gmock.h"
#include "tests/support/files.h"
#include "tests/support/test_server.h"

namespace torchenum::test {
namespace {

using testing::FieldsAre;
using testing::HasSubstr;
using testing::StartsWith;

TEST(CustomRelease, TheServerAndTheCliLoadSeveral) {
  WriteFile("a.txtpb", ReadFile(SourceDir() / "tests/data/released/format_1.txtpb"));
  Shell("sed s/2.5.1+acme/fork/ a.txtpb >b.txtpb; head -n 12 a.txtpb >cut.txtpb");
  const std::string flags = "--catalog a.txtpb --catalog b.txtpb";
  const TestServer server(flags);
  const TestServer from_variable("", "127.0.0.1:0", "TORCHENUM_CATALOG=a.txtpb,b.txtpb");
  for (const std::string& source :
       {flags, "--server " + server.address(), "--server " + from_variable.address()}) {
    EXPECT_THAT(Shell("torchenum lookup " + source + " dtype 15 --release fork"),
                FieldsAre(0, StartsWith("Posit8 = 15"), ""));
  }
  EXPECT_THAT(Shell("torchenum-server --listen 127.0.0.1:0 --catalog a.txtpb --catalog cut.txtpb"),
              FieldsAre(1, "", HasSubstr("cut.txtpb: the file is cut short")));
  EXPECT_THAT(Shell("torchenum list --catalog cut.txtpb"),
              FieldsAre(2, "", HasSubstr("cut.txtpb")));
}

}  // namespace
}  // namespace torchenum::test
