#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <ostream>
#include <string>

namespace torchenum::test {

struct Outcome {
  int exit_code = 0;  // 128 + N if signal N ended the process.
  std::string out;
  std::string err;
};

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome);

// A bash command that runs in ScratchDir(), with the built programs on its PATH.
class Process {
 public:
  explicit Process(const std::string& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();  // Kills it if it still runs.

  pid_t pid() const { return pid_; }
  bool Running();
  std::string Out() const;
  std::string Err() const;
  Outcome Wait();
  Outcome Stop(int signal);

 private:
  std::string out_path_;
  std::string err_path_;
  pid_t pid_ = 0;
  std::optional<int> exit_code_;
};

// Runs a command to its end.
Outcome Shell(const std::string& command);

// Polls `condition`. False if it stays false for so long that it never will be true.
bool Eventually(const std::function<bool()>& condition);

// Whether `program` is on the PATH. In CI, a missing one also fails the test.
bool HaveProgram(const std::string& program);

}  // namespace torchenum::test

#define SKIP_WITHOUT(program) \
  if (!::torchenum::test::HaveProgram(program)) GTEST_SKIP() << (program) << " is not installed"
