#include "catalog/handlers/encoded.h"

#include <utility>
#include <vector>

#include "catalog/describe.h"
#include "torchenum/v1/enum_service.pb.h"

namespace torchenum::catalog {
namespace {

// So the same bytes serve as the constant of all three replies.
static_assert(int{v1::BatchLookupResponse::kConstantsFieldNumber} ==
                  v1::LookupByNameResponse::kConstantFieldNumber &&
              int{v1::BatchLookupResponse::kConstantsFieldNumber} ==
                  v1::LookupByValueResponse::kConstantFieldNumber);

const std::vector<std::string>& EncodedConstants(const Enum& in) {
  absl::call_once(in.encode_once, [&in] {
    for (int ordinal = 0; ordinal < in.size(); ++ordinal) {
      v1::BatchLookupResponse alone;
      *alone.add_constants() = DescribeConstant(in, ordinal);
      in.encoded_constants.push_back(alone.SerializeAsString());
    }
  });
  return in.encoded_constants;
}

}  // namespace

std::string EncodeWithConstants(const google::protobuf::MessageLite& response, const Enum& in,
                                absl::Span<const int> ordinals) {
  const std::vector<std::string>& constants = EncodedConstants(in);
  // Protobuf reads messages that are laid end to end as their merge.
  std::string bytes;
  for (const int ordinal : ordinals) bytes += constants[ordinal];
  return std::move(bytes) + response.SerializeAsString();
}

}  // namespace torchenum::catalog
