#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"

namespace torchenum::catalog {

// Finds the ordinal of one enum's constant by name or by value. Immutable.
class EnumTable {
 public:
  // Indexes a list of anything that has name() and value(). The names must outlive the table.
  template <typename Constants>
  explicit EnumTable(const Constants& constants) {
    by_name_.reserve(constants.size());
    by_value_.reserve(constants.size());
    next_with_value_.resize(constants.size());
    for (int ordinal = constants.size() - 1; ordinal >= 0; --ordinal) {
      Prepend(ordinal, constants[ordinal].name(), constants[ordinal].value());
    }
  }

  std::optional<int> FindName(absl::string_view name) const;

  // The first declared constant that has `value`.
  std::optional<int> FindValue(int64_t value) const;

  // The next declared constant that has the same value as the one at `ordinal`.
  std::optional<int> NextWithSameValue(int ordinal) const { return next_with_value_[ordinal]; }

 private:
  void Prepend(int ordinal, absl::string_view name, int64_t value);

  absl::flat_hash_map<absl::string_view, int> by_name_;
  absl::flat_hash_map<int64_t, int> by_value_;
  std::vector<std::optional<int>> next_with_value_;
};

}  // namespace torchenum::catalog
