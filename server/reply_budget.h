#pragma once

#include <cstddef>
#include <mutex>
#include <string>

#include "absl/container/flat_hash_map.h"

namespace torchenum::server {

// Bounds the memory of replies that clients have not read yet, which gRPC's own quota leaves out.
// Clients that stop reading cannot lock out the rest: a connection has only a share, and half of
// the total is kept for connections that hold at most one reply. Safe across threads.
class ReplyBudget {
 public:
  ReplyBudget(size_t total_bytes, size_t share_bytes);

  // Whether `connection` may hold `bytes` more. If so, it must Release them later.
  bool Acquire(const std::string& connection, size_t bytes);
  void Release(const std::string& connection, size_t bytes);

 private:
  const size_t total_bytes_;
  const size_t share_bytes_;
  std::mutex mutex_;
  size_t held_ = 0;
  absl::flat_hash_map<std::string, size_t> held_by_connection_;
};

}  // namespace torchenum::server
