#include "catalog/describe.h"

namespace torchenum::catalog {

namespace {

// The furthest release, going by `step`, up to which the constant keeps its value.
const std::string& EndOfRun(const Enum& in, int ordinal, const Enum* Enum::* step) {
  const Enum* end = &in;
  while (end->*step != nullptr &&
         (end->*step)->ValueOf(in.NameAt(ordinal)) == in.ValueAt(ordinal)) {
    end = end->*step;
  }
  return end->release.name();
}

}  // namespace

v1::EnumInfo DescribeEnum(const Enum& described) {
  const v1::EnumNotes& notes = *described.lineage.notes;
  v1::EnumInfo info;
  info.set_name(described.name());
  for (const std::string& name : described.lineage.names) {
    if (name != described.name()) info.add_aliases(name);
  }
  info.set_description(notes.description());
  info.set_source(described.definition.source());
  info.set_constant_count(described.size());
  auto& facts = *info.mutable_facts();
  if (!described.definition.cpp_type().empty()) facts["cpp_type"] = described.definition.cpp_type();
  if (!notes.java_type().empty()) facts["java_type"] = notes.java_type();
  return info;
}

v1::Constant DescribeConstant(const Enum& in, int ordinal) {
  const v1::ConstantNotes& notes = in.NotesAt(ordinal);
  v1::Constant constant;
  constant.set_name(in.NameAt(ordinal));
  constant.set_value(in.ValueAt(ordinal));
  constant.set_ordinal(ordinal);
  for (std::optional<int> same = in.table.FindValue(constant.value()); same;
       same = in.table.NextWithSameValue(*same)) {
    if (*same != ordinal) constant.add_aliases(in.NameAt(*same));
  }
  constant.set_description(notes.description());
  constant.set_sentinel(notes.sentinel());
  constant.set_first_release(EndOfRun(in, ordinal, &Enum::previous));
  constant.set_last_release(EndOfRun(in, ordinal, &Enum::next));
  return constant;
}

}  // namespace torchenum::catalog
