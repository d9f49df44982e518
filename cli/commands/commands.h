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
  std::string to_enum_name;
  std::string package;
  std::string operand;  // The one key, query, set of bits or file of a command.
  bool exact = false;

  Matching matching() const { return exact ? Matching::kExact : Matching::kLoose; }
};

// A command prints its results. It returns an error if that ended it, for main to report.
using Command = absl::StatusOr<ExitCode>(const Client& client, const Arguments& arguments);

Command Check;
Command Diff;
Command Export;
Command Health;
Command History;
Command KeySet;
Command List;
Command Lookup;
Command Releases;
Command Search;
Command Translate;

}  // namespace torchenum::cli
