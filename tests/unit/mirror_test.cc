#include "tests/support/fixtures.h"

namespace torchenum::test {
namespace {

namespace mirror = torchenum::mirror::v1;

template <typename Mirror>
void ExpectEqualToCatalog(const std::string& enum_name, int values_of_its_own = 0) {
  const auto listed = Value(LocalClient().ListConstants(enum_name));
  EXPECT_EQ(google::protobuf::GetEnumDescriptor<Mirror>()->value_count(),
            listed.constants_size() + values_of_its_own);
  for (const v1::Constant& constant : listed.constants()) {
    const Mirror mirrored = Value(ToMirror<Mirror>(listed.enum_name(), constant));
    EXPECT_EQ(mirrored, constant.value());
    EXPECT_EQ(Value(LocalClient().FromMirror(mirrored)).constant().name(), constant.name());
  }
}

TEST(Mirrors, EqualTheCatalog) {
  ExpectEqualToCatalog<mirror::ScalarType>("ScalarType");
  ExpectEqualToCatalog<mirror::OpType>("OpType");
  ExpectEqualToCatalog<mirror::EventFlag>("EventFlag");
  ExpectEqualToCatalog<mirror::ProfilerState>("ProfilerState");
  ExpectEqualToCatalog<mirror::MemoryFormat>("MemoryFormat", 1);
}

TEST(Mirrors, HaveTheDocumentedIdentifiers) {
  EXPECT_EQ(mirror::SCALAR_TYPE_BYTE, 0);
  EXPECT_EQ(mirror::SCALAR_TYPE_BFLOAT16, 15);
  EXPECT_EQ(mirror::SCALAR_TYPE_QUINT4X2, 16);
  EXPECT_EQ(mirror::OP_TYPE_UNDERSCORE_ALLGATHER_BASE, 5);
  EXPECT_EQ(mirror::MEMORY_FORMAT_UNSPECIFIED, 0);
}

TEST(Mirrors, ConvertByNameNotByNumber) {
  const auto convert = [](const v1::Constant& constant) {
    return ToMirror<mirror::ScalarType>("c10::ScalarType", constant);
  };
  EXPECT_EQ(Value(convert(Text("name: 'Undefined' value: 44"))), mirror::SCALAR_TYPE_UNDEFINED);
  EXPECT_TRUE(absl::IsNotFound(convert(Text("name: 'Int1' value: 37")).status()));
}

TEST(Mirrors, RefuseWhatStandsForNothing) {
  EXPECT_TRUE(absl::IsInvalidArgument(
      LocalClient().FromMirror(mirror::MEMORY_FORMAT_UNSPECIFIED).status()));
  EXPECT_TRUE(
      absl::IsInvalidArgument(LocalClient().FromMirror(static_cast<mirror::OpType>(19)).status()));
  EXPECT_FALSE(ToMirror<mirror::MemoryFormat>("org.pytorch.MemoryFormat", v1::Constant()).ok());
  const v1::LookupByNameResponse device =
      Text("enum_name: 'c10::DeviceType' constant {name: 'CPU'}");
  EXPECT_TRUE(absl::IsInvalidArgument(ToMirror<mirror::ProfilerState>(device).status()));
}

}  // namespace
}  // namespace torchenum::test
