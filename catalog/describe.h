#pragma once

#include "catalog/catalog.h"
#include "torchenum/v1/types.pb.h"

namespace torchenum::catalog {

// These put what the catalog knows into the API's messages.

v1::EnumInfo DescribeEnum(const Enum& described);

v1::Constant DescribeConstant(const Enum& in, int ordinal);

}  // namespace torchenum::catalog
