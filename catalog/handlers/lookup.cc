#include "catalog/failure.h"
#include "catalog/find_constant.h"
#include "catalog/find_enum.h"
#include "catalog/handlers/handlers.h"
#include "catalog/handlers/warnings.h"
#include "catalog/status_macros.h"

namespace torchenum::catalog {

absl::StatusOr<Encoded<v1::LookupByNameResponse>> LookupByName(
    const Catalog& catalog, const v1::LookupByNameRequest& request) {
  ASSIGN_OR_RETURN(const Enum* in, FindEnum(catalog, request.enum_name(), request.release()));
  const absl::StatusOr<int> ordinal = FindByName(catalog, *in, request.name(), request.loose());
  if (!ordinal.ok()) return WarnOfShortName(in->lineage, request.enum_name(), ordinal.status());

  auto response = StartReply<v1::LookupByNameResponse>(*in, request.enum_name());
  if (request.release().empty()) {
    WarnIfNewestDiffers(catalog, *in, Key::kName, {*ordinal}, *response.mutable_notes());
  }
  return Encoded(response, *in, {*ordinal});
}

absl::StatusOr<Encoded<v1::LookupByValueResponse>> LookupByValue(
    const Catalog& catalog, const v1::LookupByValueRequest& request) {
  if (!request.has_value()) return Fail(v1::Failure::REASON_MISSING_INPUT, "value is required.");
  ASSIGN_OR_RETURN(const Enum* in, FindEnum(catalog, request.enum_name(), request.release()));
  const absl::StatusOr<int> ordinal = FindByValue(catalog, *in, request.value());
  if (!ordinal.ok()) return WarnOfShortName(in->lineage, request.enum_name(), ordinal.status());

  auto response = StartReply<v1::LookupByValueResponse>(*in, request.enum_name());
  if (request.release().empty()) {
    WarnIfNewestDiffers(catalog, *in, Key::kValue, {*ordinal}, *response.mutable_notes());
  }
  return Encoded(response, *in, {*ordinal});
}

}  // namespace torchenum::catalog
