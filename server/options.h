#pragma once

#include <string>

namespace torchenum::server {

// What the flags set. flags.cc says what each one means.
struct Options {
  std::string listen = "127.0.0.1:50051";
};

}  // namespace torchenum::server
