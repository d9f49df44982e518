#pragma once

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "catalog/catalog.h"
#include "torchenum/v1/types.pb.h"

namespace torchenum::catalog {

using Notes = google::protobuf::RepeatedPtrField<v1::Note>;

// Adds a note if `enum_name`, which led to `found`, could be taken for another enum.
void WarnOfShortName(const Lineage& found, absl::string_view enum_name, Notes& notes);

// The same warning for a miss, which the other enum may well explain.
absl::Status WarnOfShortName(const Lineage& found, absl::string_view enum_name,
                             const absl::Status& miss);

// A reply that names the enum and the release which answer, with any warning about `enum_name`.
template <typename Response>
Response StartReply(const Enum& found, absl::string_view enum_name) {
  Response response;
  response.set_enum_name(found.name());
  response.set_release(found.release.name());
  WarnOfShortName(found.lineage, enum_name, *response.mutable_notes());
  return response;
}

}  // namespace torchenum::catalog
