#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "catalog/catalog.h"
#include "google/protobuf/message_lite.h"

namespace torchenum::catalog {

// The bytes of `response` with the constants at `ordinals` added. It must be the reply of a
// look-up, single or batch.
std::string EncodeWithConstants(const google::protobuf::MessageLite& response, const Enum& in,
                                absl::Span<const int> ordinals);

// A look-up's reply in its wire form. Building and serializing a Constant costs far more than
// finding it, so that is done once, and each reply only copies the bytes.
template <typename Response>
struct Encoded {
  Encoded(const Response& response, const Enum& in, absl::Span<const int> ordinals)
      : bytes(EncodeWithConstants(response, in, ordinals)) {}

  std::string bytes;
};

// For a caller in this process.
template <typename Response>
absl::StatusOr<Response> Decode(const absl::StatusOr<Encoded<Response>>& reply) {
  if (!reply.ok()) return reply.status();
  Response response;
  if (!response.ParseFromString(reply->bytes)) return absl::InternalError("A reply is damaged.");
  return response;
}

}  // namespace torchenum::catalog
