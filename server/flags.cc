#include "server/flags.h"

#include <string>

#include "CLI/CLI.hpp"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace torchenum::server {

std::optional<int> ParseFlags(int argc, char** argv, Options& options) {
  CLI::App app("Says what a PyTorch enum number or name means, over gRPC.", "torchenum-server");
  app.set_version_flag("--version", "torchenum-server " TORCHENUM_VERSION);
  app.failure_message([](const CLI::App*, const CLI::Error& error) {
    return absl::StrCat("torchenum-server: ", error.what(), " (see --help)\n");
  });
  const auto flag = [&app](const std::string& name, auto& value, const std::string& type,
                           const std::string& help) {
    const std::string variable = absl::AsciiStrToUpper(absl::StrReplaceAll(name, {{"-", "_"}}));
    return app.add_option("--" + name, value, help)
        ->type_name(type)
        ->envname("TORCHENUM_" + variable)
        ->capture_default_str();
  };

  flag("listen", options.listen, "HOST:PORT", "Where to serve. Port 0 picks a free one");

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  return std::nullopt;
}

}  // namespace torchenum::server
