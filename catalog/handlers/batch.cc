#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "catalog/failure.h"
#include "catalog/find_enum.h"
#include "catalog/handlers/handlers.h"
#include "catalog/handlers/warnings.h"
#include "catalog/request_limits.h"
#include "catalog/spelling.h"
#include "catalog/status_macros.h"

namespace torchenum::catalog {
namespace {

constexpr int kMiss = -1;
constexpr int kAmbiguous = -2;

absl::Status CheckItems(const v1::BatchLookupRequest& request) {
  if (!request.values().empty() && !request.names().empty()) {
    return Fail(v1::Failure::REASON_MALFORMED_INPUT, "Give values or names, not both.");
  }
  if (request.values_size() + request.names_size() > kMaxItems) return TooManyItems();
  for (int i = 0; i < request.names_size(); ++i) {
    const std::string& name = request.names(i);
    if (name.size() > kMaxTextBytes) return CheckLength(absl::StrCat("names[", i, "]"), name);
  }
  return absl::OkStatus();
}

// An ordinal, kMiss or kAmbiguous. Unlike FindByName, it spends nothing on explaining a miss.
int ReadName(const Enum& in, absl::string_view name, bool loose) {
  if (loose) name = StripSpaceAndQuotes(name);
  const std::optional<int> exact = in.table.FindName(name);
  if (exact || !loose) return exact.value_or(kMiss);
  const Reading reading = ReadLoosely(in, name);
  return reading.ordinal.value_or(reading.names.size() > 1 ? kAmbiguous : kMiss);
}

// Replaces each ordinal by its place among the distinct ones, and returns those.
std::vector<int> OrdinalsToIndexes(absl::Span<int> items, int constant_count) {
  std::vector<int> distinct;
  std::vector<int> index_of(constant_count, kMiss);
  for (int& item : items) {
    if (item < 0) continue;
    if (index_of[item] == kMiss) {
      index_of[item] = static_cast<int>(distinct.size());
      distinct.push_back(item);
    }
    item = index_of[item];
  }
  return distinct;
}

}  // namespace

absl::StatusOr<Encoded<v1::BatchLookupResponse>> BatchLookup(
    const Catalog& catalog, const v1::BatchLookupRequest& request) {
  RETURN_IF_ERROR(CheckItems(request));
  ASSIGN_OR_RETURN(const Enum* in, FindEnum(catalog, request.enum_name(), request.release()));
  auto response = StartReply<v1::BatchLookupResponse>(*in, request.enum_name());

  const int count = request.values_size() + request.names_size();
  response.mutable_indexes()->Reserve(count);
  const absl::Span<int> indexes(response.mutable_indexes()->AddNAlreadyReserved(count), count);
  std::ranges::transform(request.values(), indexes.begin(), [in](int64_t value) {
    return in->table.FindValue(value).value_or(kMiss);
  });
  std::ranges::transform(request.names(), indexes.begin(), [&](const std::string& name) {
    return ReadName(*in, name, request.loose());
  });
  const std::vector<int> hits = OrdinalsToIndexes(indexes, in->size());

  if (request.release().empty() && !hits.empty()) {
    WarnIfNewestDiffers(catalog, *in, request.names().empty() ? Key::kValue : Key::kName, hits,
                        *response.mutable_notes());
  }
  return Encoded(response, *in, hits);
}

}  // namespace torchenum::catalog
