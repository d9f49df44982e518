#include "tests/support/process.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <thread>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "tests/support/files.h"

namespace torchenum::test {
namespace {

std::string NewOutputFile() {
  static std::atomic<int> count = 0;
  return WriteFile(absl::StrCat(".output/", count++), "");
}

int ExitCodeOf(int wait_status) {
  return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 128 + WTERMSIG(wait_status);
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
  return stream << "exit " << outcome.exit_code << "\nstdout: " << outcome.out
                << "\nstderr: " << outcome.err;
}

Process::Process(const std::string& command)
    : out_path_(NewOutputFile()), err_path_(NewOutputFile()) {
  std::string script = absl::StrCat("exec </dev/null >'", out_path_, "' 2>'", err_path_, "'; cd '",
                                    ScratchDir().string(), "'; PATH='", BuildDir().string(),
                                    "/bin':$PATH; unset ${!TORCHENUM_*}\n", command);
  std::string bash = "bash";
  std::string flag = "-c";
  const std::array<char*, 4> argv = {bash.data(), flag.data(), script.data(), nullptr};
  if (posix_spawnp(&pid_, "bash", nullptr, nullptr, argv.data(), environ) != 0) std::abort();
}

Process::~Process() { Stop(SIGKILL); }

bool Process::Running() {
  int status = 0;
  if (!exit_code_ && waitpid(pid_, &status, WNOHANG) == pid_) exit_code_ = ExitCodeOf(status);
  return !exit_code_;
}

std::string Process::Out() const { return ReadFile(out_path_); }
std::string Process::Err() const { return ReadFile(err_path_); }

Outcome Process::Wait() {
  int status = 0;
  while (!exit_code_) {
    if (waitpid(pid_, &status, 0) == pid_) exit_code_ = ExitCodeOf(status);
  }
  return {*exit_code_, Out(), Err()};
}

Outcome Process::Stop(int signal) {
  if (Running()) kill(pid_, signal);
  return Wait();
}

Outcome Shell(const std::string& command) { return Process(command).Wait(); }

bool Eventually(const std::function<bool()>& condition) {
  const auto give_up = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > give_up) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return true;
}

bool HaveProgram(const std::string& program) {
  const bool found = Shell("command -v " + program).exit_code == 0;
  EXPECT_TRUE(found || std::getenv("CI") == nullptr) << "CI may not skip the tests of " << program;
  return found;
}

}  // namespace torchenum::test
