#include "server/logging.h"

#include <memory>
#include <string>

#include "google/protobuf/util/json_util.h"
#include "google/protobuf/wrappers.pb.h"
#include "spdlog/pattern_formatter.h"
#include "spdlog/sinks/stdout_sinks.h"
#include "spdlog/spdlog.h"

namespace torchenum::server {
namespace {

// Writes the message as a JSON string.
class JsonMessageFlag final : public spdlog::custom_flag_formatter {
 public:
  void format(const spdlog::details::log_msg& entry, const std::tm&,
              spdlog::memory_buf_t& line) override {
    google::protobuf::StringValue message;
    message.set_value(std::string(entry.payload.data(), entry.payload.size()));
    std::string json;
    if (!google::protobuf::util::MessageToJsonString(message, &json).ok()) json = "null";
    line.append(json.data(), json.data() + json.size());
  }

  std::unique_ptr<custom_flag_formatter> clone() const override {
    return std::make_unique<JsonMessageFlag>();
  }
};

}  // namespace

void StartLogging(const Options& options) {
  auto formatter = std::make_unique<spdlog::pattern_formatter>(spdlog::pattern_time_type::utc);
  formatter->add_flag<JsonMessageFlag>('*').set_pattern(
      options.log_format == "json" ? R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","message":%*})"
                                   : "%Y-%m-%dT%H:%M:%S.%eZ %l %v");
  spdlog::set_default_logger(spdlog::stderr_logger_mt("torchenum"));
  spdlog::set_formatter(std::move(formatter));
  spdlog::set_level(spdlog::level::from_str(options.log_level));
}

}  // namespace torchenum::server
