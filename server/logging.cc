#include "server/logging.h"

#include "spdlog/sinks/stdout_sinks.h"
#include "spdlog/spdlog.h"

namespace torchenum::server {

void StartLogging() {
  spdlog::set_default_logger(spdlog::stderr_logger_mt("torchenum"));
  spdlog::set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l %v", spdlog::pattern_time_type::utc);
}

}  // namespace torchenum::server
