// Splits a batch into requests that are within the server's limits, and joins the replies.

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "torchenum/client.h"

namespace torchenum {
namespace {

constexpr size_t kMaxItems = 100'000;
constexpr size_t kMaxItemBytes = (1 << 20) - 1024;  // The rest is for the other fields.

// At least what an item takes on the wire.
size_t WireBytes(int64_t) { return 10; }
size_t WireBytes(const std::string& name) { return name.size() + 3; }

void SetItems(absl::Span<const int64_t> values, v1::BatchLookupRequest& request) {
  request.mutable_values()->Assign(values.begin(), values.end());
}
void SetItems(absl::Span<const std::string> names, v1::BatchLookupRequest& request) {
  request.mutable_names()->Assign(names.begin(), names.end());
}

// Appends `part` to `all`, which then still has each constant, and each kind of note, once.
absl::Status Join(const v1::BatchLookupResponse& part, v1::BatchLookupResponse& all) {
  if (part.release() != all.release()) {
    return absl::UnavailableError("The replicas differ on which release is meant; name one.");
  }
  absl::flat_hash_map<int, int> index_by_ordinal;
  for (int i = 0; i < all.constants_size(); ++i) index_by_ordinal[all.constants(i).ordinal()] = i;
  std::vector<int> new_index;
  for (const v1::Constant& constant : part.constants()) {
    const auto [entry, added] = index_by_ordinal.emplace(constant.ordinal(), all.constants_size());
    if (added) *all.add_constants() = constant;
    new_index.push_back(entry->second);
  }
  for (const int index : part.indexes()) all.add_indexes(index < 0 ? index : new_index[index]);
  for (const v1::Note& note : part.notes()) {
    if (std::ranges::count(all.notes(), note.kind(), &v1::Note::kind) == 0) *all.add_notes() = note;
  }
  return absl::OkStatus();
}

template <typename Item>
absl::StatusOr<v1::BatchLookupResponse> SendInParts(Connection& connection,
                                                    absl::Span<const Item> items,
                                                    std::string_view enum_name,
                                                    std::string_view release, Matching matching) {
  v1::BatchLookupRequest request;
  request.set_enum_name(std::string(enum_name));
  request.set_release(std::string(release));
  request.set_loose(matching == Matching::kLoose);
  const auto send_next = [&]() -> absl::StatusOr<v1::BatchLookupResponse> {
    size_t count = 0;
    for (size_t bytes = 0; count < std::min(items.size(), kMaxItems); ++count) {
      bytes += WireBytes(items[count]);
      if (bytes > kMaxItemBytes && count > 0) break;
    }
    SetItems(items.first(count), request);
    items.remove_prefix(count);
    absl::StatusOr<v1::BatchLookupResponse> part = connection.BatchLookup(request);
    if (!part.ok()) return part;
    const auto in_range = [size = part->constants_size()](int index) { return index < size; };
    if (std::cmp_equal(part->indexes_size(), count) &&
        std::ranges::all_of(part->indexes(), in_range)) {
      return part;
    }
    return absl::InternalError("The server's reply does not fit the batch.");
  };

  absl::StatusOr<v1::BatchLookupResponse> all = send_next();
  while (all.ok() && !items.empty()) {
    absl::StatusOr<v1::BatchLookupResponse> part = send_next();
    if (!part.ok()) return part;
    if (absl::Status joined = Join(*part, *all); !joined.ok()) return joined;
  }
  return all;
}

}  // namespace

absl::StatusOr<v1::BatchLookupResponse> Client::BatchLookup(std::string_view enum_name,
                                                            absl::Span<const int64_t> values,
                                                            std::string_view release) const {
  return SendInParts(*connection_, values, enum_name, release, Matching::kExact);
}

absl::StatusOr<v1::BatchLookupResponse> Client::BatchLookup(std::string_view enum_name,
                                                            absl::Span<const std::string> names,
                                                            std::string_view release,
                                                            Matching matching) const {
  return SendInParts(*connection_, names, enum_name, release, matching);
}

}  // namespace torchenum
