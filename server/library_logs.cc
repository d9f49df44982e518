#include "server/library_logs.h"

#include <chrono>
#include <mutex>
#include <string>

#include "catalog/failure.h"
#include "spdlog/spdlog.h"

#ifdef TORCHENUM_LIBRARIES_LOG_THROUGH_ABSEIL
#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "absl/log/log_sink.h"
#include "absl/log/log_sink_registry.h"
#else
#include "google/protobuf/stubs/logging.h"
#include "grpc/support/log.h"
#endif

namespace torchenum::server {
namespace {

constexpr int kLinesPerMinute = 10;

// How many lines have come in this minute, this one included.
int64_t CountLine() {
  static std::mutex mutex;
  static std::chrono::steady_clock::time_point minute_end;
  static int64_t lines = 0;
  const std::lock_guard lock(mutex);
  if (const auto now = std::chrono::steady_clock::now(); now >= minute_end) {
    minute_end = now + std::chrono::minutes(1);
    lines = 0;
  }
  return ++lines;
}

void Forward(bool is_error, absl::string_view message) {
  const auto level = is_error ? spdlog::level::warn : spdlog::level::debug;
  if (!spdlog::should_log(level)) return;
  if (const int64_t line = CountLine(); line <= kLinesPerMinute) {
    spdlog::log(level, "gRPC says {}{}", catalog::Quote(message),
                line == kLinesPerMinute ? " (and is now muted for up to a minute)" : "");
  }
}

}  // namespace

#ifdef TORCHENUM_LIBRARIES_LOG_THROUGH_ABSEIL
void CaptureLibraryLogs() {
  struct Sink final : absl::LogSink {
    void Send(const absl::LogEntry& entry) override {
      Forward(entry.log_severity() > absl::LogSeverity::kInfo, entry.text_message());
    }
  };
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kFatal);
  absl::AddLogSink(new Sink);
}
#else
void CaptureLibraryLogs() {
  gpr_set_log_function([](gpr_log_func_args* entry) {
    Forward(entry->severity == GPR_LOG_SEVERITY_ERROR, entry->message);
  });
  google::protobuf::SetLogHandler(
      [](google::protobuf::LogLevel level, const char*, int, const std::string& message) {
        Forward(level > google::protobuf::LOGLEVEL_INFO, message);
      });
}
#endif

}  // namespace torchenum::server
