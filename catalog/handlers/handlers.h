#pragma once

#include "absl/status/statusor.h"
#include "catalog/catalog.h"
#include "catalog/handlers/encoded.h"
#include "torchenum/v1/enum_service.pb.h"

namespace torchenum::catalog {

// One function for each RPC of EnumService, whose comments are their contract.

absl::StatusOr<v1::ListEnumsResponse> ListEnums(const Catalog& catalog,
                                                const v1::ListEnumsRequest& request);

absl::StatusOr<v1::ListConstantsResponse> ListConstants(const Catalog& catalog,
                                                        const v1::ListConstantsRequest& request);

absl::StatusOr<Encoded<v1::LookupByNameResponse>> LookupByName(
    const Catalog& catalog, const v1::LookupByNameRequest& request);

absl::StatusOr<Encoded<v1::LookupByValueResponse>> LookupByValue(
    const Catalog& catalog, const v1::LookupByValueRequest& request);

absl::StatusOr<v1::ListReleasesResponse> ListReleases(const Catalog& catalog,
                                                      const v1::ListReleasesRequest& request);

absl::StatusOr<v1::DiffResponse> Diff(const Catalog& catalog, const v1::DiffRequest& request);

absl::StatusOr<v1::TranslateResponse> Translate(const Catalog& catalog,
                                                const v1::TranslateRequest& request);

absl::StatusOr<v1::SearchResponse> Search(const Catalog& catalog, const v1::SearchRequest& request);

absl::StatusOr<v1::DecodeKeySetResponse> DecodeKeySet(const Catalog& catalog,
                                                      const v1::DecodeKeySetRequest& request);

absl::StatusOr<Encoded<v1::BatchLookupResponse>> BatchLookup(const Catalog& catalog,
                                                             const v1::BatchLookupRequest& request);

}  // namespace torchenum::catalog
