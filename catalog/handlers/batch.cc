#include <vector>

#include "absl/strings/str_cat.h"
#include "catalog/describe.h"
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

}  // namespace

absl::StatusOr<v1::BatchLookupResponse> BatchLookup(const Catalog& catalog,
                                                    const v1::BatchLookupRequest& request) {
  RETURN_IF_ERROR(CheckItems(request));
  ASSIGN_OR_RETURN(const Enum* in, FindEnum(catalog, request.enum_name(), request.release()));
  auto response = StartReply<v1::BatchLookupResponse>(*in, request.enum_name());

  std::vector<int> hits;  // Their ordinals, by index.
  std::vector<int> index_of(in->size(), kMiss);
  auto& indexes = *response.mutable_indexes();
  indexes.Resize(request.values_size() + request.names_size(), kMiss);
  int* next = indexes.mutable_data();
  const auto add = [&](int ordinal) {
    if (ordinal >= 0 && index_of[ordinal] == kMiss) {
      index_of[ordinal] = static_cast<int>(hits.size());
      hits.push_back(ordinal);
    }
    *next++ = ordinal >= 0 ? index_of[ordinal] : ordinal;
  };
  for (const int64_t value : request.values()) add(in->table.FindValue(value).value_or(kMiss));
  for (const std::string& name : request.names()) add(ReadName(*in, name, request.loose()));

  for (const int ordinal : hits) *response.add_constants() = DescribeConstant(*in, ordinal);
  if (request.release().empty() && !hits.empty()) {
    WarnIfNewestDiffers(catalog, *in, request.names().empty() ? Key::kValue : Key::kName, hits,
                        *response.mutable_notes());
  }
  return response;
}

}  // namespace torchenum::catalog
