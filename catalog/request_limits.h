#pragma once

#include <cstddef>

namespace torchenum::catalog {

inline constexpr size_t kMaxTextBytes = 256;  // A name, release, filter, query or token.
inline constexpr size_t kMaxEchoBytes = 128;  // A caller's text in a message, once escaped.
inline constexpr size_t kMaxSuggestions = 5;
inline constexpr int kMaxPageSize = 1000;
inline constexpr int kMaxItems = 100'000;
inline constexpr int kMaxRequestBytes = 1 << 20;
inline constexpr int kMaxReplyBytes = 4 << 20;

}  // namespace torchenum::catalog
