// Bounded trials against the real server, on loopback. Each prints what it measured.

#pragma once

#include <chrono>
#include <iostream>

#include "absl/strings/str_format.h"

namespace torchenum::test {

// Set by --short: less load, and no verdict on a time, which a busy machine would spoil.
inline bool short_form = false;

template <typename... Figures>
void Report(const absl::FormatSpec<Figures...>& format, const Figures&... figures) {
  std::cout << "[ MEASURED ] " << absl::StrFormat(format, figures...) << '\n' << std::flush;
}

class Stopwatch {
 public:
  double Seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace torchenum::test
