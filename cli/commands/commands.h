#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cli/output.h"
#include "torchenum/client.h"

namespace torchenum::cli {

// What the command line gave. Each command reads the fields that main.cc declares for it.
struct Arguments {
  std::string server;
  double timeout_seconds = 10;
  bool tls = false;
  std::string tls_ca;
  std::string tls_cert;
  std::string tls_key;
  std::vector<std::string> catalogs;
  std::string release;
  bool json = false;
  std::string enum_name;
  std::vector<std::string> keys;
  std::string filter;
  std::string to_release;
  std::string package;
};

// A command prints its results. It returns an error if that ended it, for main to report.
using Command = absl::StatusOr<ExitCode>(const Client& client, const Arguments& arguments);

Command Diff;
Command Export;
Command Health;
Command History;
Command List;
Command Lookup;
Command Releases;

}  // namespace torchenum::cli
