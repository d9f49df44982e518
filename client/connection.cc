// What a Connection answers to the calls that it does not override.

#include <string>

#include "torchenum/client.h"

namespace torchenum {
namespace {

absl::Status Unimplemented(const std::string& call) {
  return absl::UnimplementedError("This Connection does not implement " + call + ".");
}

}  // namespace

absl::StatusOr<v1::ListEnumsResponse> Connection::ListEnums(const v1::ListEnumsRequest&) {
  return Unimplemented("ListEnums");
}

absl::StatusOr<v1::ListConstantsResponse> Connection::ListConstants(
    const v1::ListConstantsRequest&) {
  return Unimplemented("ListConstants");
}

absl::StatusOr<v1::LookupByNameResponse> Connection::LookupByName(const v1::LookupByNameRequest&) {
  return Unimplemented("LookupByName");
}

absl::StatusOr<v1::LookupByValueResponse> Connection::LookupByValue(
    const v1::LookupByValueRequest&) {
  return Unimplemented("LookupByValue");
}

absl::StatusOr<v1::ListReleasesResponse> Connection::ListReleases(const v1::ListReleasesRequest&) {
  return Unimplemented("ListReleases");
}

absl::StatusOr<v1::DiffResponse> Connection::Diff(const v1::DiffRequest&) {
  return Unimplemented("Diff");
}

absl::StatusOr<v1::TranslateResponse> Connection::Translate(const v1::TranslateRequest&) {
  return Unimplemented("Translate");
}

absl::StatusOr<v1::SearchResponse> Connection::Search(const v1::SearchRequest&) {
  return Unimplemented("Search");
}

absl::StatusOr<v1::DecodeKeySetResponse> Connection::DecodeKeySet(const v1::DecodeKeySetRequest&) {
  return Unimplemented("DecodeKeySet");
}

absl::StatusOr<v1::BatchLookupResponse> Connection::BatchLookup(const v1::BatchLookupRequest&) {
  return Unimplemented("BatchLookup");
}

absl::Status Connection::CheckHealth() { return Unimplemented("CheckHealth"); }

}  // namespace torchenum
