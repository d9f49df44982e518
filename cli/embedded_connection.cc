#include "cli/embedded_connection.h"

#include <utility>

#include "catalog/handlers/handlers.h"

namespace torchenum::cli {
namespace {

class EmbeddedConnection final : public Connection {
 public:
  explicit EmbeddedConnection(std::unique_ptr<const catalog::Catalog> catalog)
      : catalog_(std::move(catalog)) {}

  absl::StatusOr<v1::ListEnumsResponse> ListEnums(const v1::ListEnumsRequest& request) override {
    return catalog::ListEnums(*catalog_, request);
  }
  absl::StatusOr<v1::ListConstantsResponse> ListConstants(
      const v1::ListConstantsRequest& request) override {
    return catalog::ListConstants(*catalog_, request);
  }
  absl::StatusOr<v1::LookupByNameResponse> LookupByName(
      const v1::LookupByNameRequest& request) override {
    return catalog::Decode(catalog::LookupByName(*catalog_, request));
  }
  absl::StatusOr<v1::LookupByValueResponse> LookupByValue(
      const v1::LookupByValueRequest& request) override {
    return catalog::Decode(catalog::LookupByValue(*catalog_, request));
  }
  absl::StatusOr<v1::ListReleasesResponse> ListReleases(
      const v1::ListReleasesRequest& request) override {
    return catalog::ListReleases(*catalog_, request);
  }
  absl::StatusOr<v1::DiffResponse> Diff(const v1::DiffRequest& request) override {
    return catalog::Diff(*catalog_, request);
  }
  absl::StatusOr<v1::TranslateResponse> Translate(const v1::TranslateRequest& request) override {
    return catalog::Translate(*catalog_, request);
  }
  absl::StatusOr<v1::SearchResponse> Search(const v1::SearchRequest& request) override {
    return catalog::Search(*catalog_, request);
  }
  absl::StatusOr<v1::DecodeKeySetResponse> DecodeKeySet(
      const v1::DecodeKeySetRequest& request) override {
    return catalog::DecodeKeySet(*catalog_, request);
  }
  absl::StatusOr<v1::BatchLookupResponse> BatchLookup(
      const v1::BatchLookupRequest& request) override {
    return catalog::Decode(catalog::BatchLookup(*catalog_, request));
  }
  absl::Status CheckHealth() override { return absl::OkStatus(); }

 private:
  const std::unique_ptr<const catalog::Catalog> catalog_;
};

}  // namespace

std::shared_ptr<Connection> Embed(std::unique_ptr<const catalog::Catalog> catalog) {
  return std::make_shared<EmbeddedConnection>(std::move(catalog));
}

}  // namespace torchenum::cli
