#include "catalog/enum_table.h"

namespace torchenum::catalog {

std::optional<int> EnumTable::FindName(absl::string_view name) const {
  const auto found = by_name_.find(name);
  if (found == by_name_.end()) return std::nullopt;
  return found->second;
}

std::optional<int> EnumTable::FindValue(int64_t value) const {
  const auto found = by_value_.find(value);
  if (found == by_value_.end()) return std::nullopt;
  return found->second;
}

void EnumTable::Prepend(int ordinal, absl::string_view name, int64_t value) {
  next_with_value_[ordinal] = FindValue(value);
  by_value_[value] = ordinal;
  by_name_[name] = ordinal;
}

}  // namespace torchenum::catalog
