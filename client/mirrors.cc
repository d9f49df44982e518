// Conversions between constants and mirror enums, by the options that the mirrors carry.

#include <string>

#include "absl/strings/str_cat.h"
#include "torchenum/client.h"
#include "torchenum/mirror/v1/options.pb.h"

namespace torchenum {
namespace {

using google::protobuf::EnumDescriptor;
using google::protobuf::EnumValueDescriptor;

std::string SourceType(const EnumDescriptor& descriptor) {
  return descriptor.options().GetExtension(mirror::v1::source_type);
}

std::string SourceName(const EnumValueDescriptor& value) {
  return value.options().GetExtension(mirror::v1::source_name);
}

}  // namespace

absl::StatusOr<v1::LookupByNameResponse> Client::FromMirror(const EnumDescriptor& mirror,
                                                            int number,
                                                            std::string_view release) const {
  const EnumValueDescriptor* value = mirror.FindValueByNumber(number);
  if (value == nullptr || SourceName(*value).empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat(mirror.full_name(), " ", number, " stands for no constant."));
  }
  return LookupByName(SourceType(mirror), SourceName(*value), release);
}

absl::StatusOr<int> internal::MirrorNumber(const EnumDescriptor& mirror,
                                           const std::string& enum_name,
                                           const std::string& constant_name) {
  if (SourceType(mirror) != enum_name) {
    return absl::InvalidArgumentError(
        absl::StrCat(mirror.full_name(), " is not a mirror of ", enum_name, "."));
  }
  for (int i = 0; i < mirror.value_count() && !constant_name.empty(); ++i) {
    if (SourceName(*mirror.value(i)) == constant_name) return mirror.value(i)->number();
  }
  return absl::NotFoundError(absl::StrCat(mirror.full_name(), " has no value for ", constant_name,
                                          ", which its release lacks."));
}

}  // namespace torchenum
