#include <iostream>
#include <string>

#include "CLI/CLI.hpp"
#include "absl/strings/str_cat.h"
#include "catalog/status_macros.h"
#include "cli/commands/commands.h"
#include "cli/connect.h"

namespace torchenum::cli {
namespace {

void AddCommonFlags(CLI::App& app, Arguments& arguments) {
  app.add_option("--release", arguments.release, "A PyTorch version, or latest (default: 2.5)");
  app.add_flag("--json", arguments.json, "Print each reply as one line of JSON");

  CLI::Option* server =
      app.add_option("--server", arguments.server, "Ask this server instead of the embedded one")
          ->type_name("ADDRESS")
          ->envname("TORCHENUM_SERVER");
  app.add_option("--catalog", arguments.catalogs, "Add a release that torchenum-import wrote")
      ->type_name("FILE")
      ->allow_extra_args(false)
      ->excludes(server);
  app.add_option("--timeout", arguments.timeout_seconds,
                 "Seconds to wait for a server (default: 10)")
      ->check(CLI::Range(0.001, 86400.0, ""));
  app.add_flag("--tls", arguments.tls, "Use TLS, trusting the system's authorities")->needs(server);
  const auto add_pem = [&](const char* name, std::string& path, const char* help) {
    return app.add_option(name, path, help)->check(CLI::ExistingFile)->needs(server);
  };
  add_pem("--tls-ca", arguments.tls_ca, "Use TLS, trusting the authorities in this PEM file");
  CLI::Option* cert = add_pem("--tls-cert", arguments.tls_cert, "Use TLS, with this certificate");
  cert->needs(add_pem("--tls-key", arguments.tls_key, "The key of --tls-cert")->needs(cert));
}

// Declares the commands. Parsing fills `arguments` and sets `chosen`.
void AddCommands(CLI::App& app, Arguments& arguments, Command*& chosen) {
  const auto add = [&](const char* name, Command* command, const char* help) {
    CLI::App* added = app.add_subcommand(name, help);
    added->callback([&chosen, command] { chosen = command; });
    AddCommonFlags(*added, arguments);
    return added;
  };
  const auto add_enum = [&](CLI::App* command) {
    return command->add_option("ENUM", arguments.enum_name, "Such as ScalarType or c10d::OpType");
  };

  const auto add_exact = [&](CLI::App* command) {
    command->add_flag("--exact", arguments.exact, "Accept no other spelling of a name");
  };
  const char* const key_help = "A name in any spelling, or a decimal or 0x number";

  CLI::App* lookup =
      add("lookup", Lookup, "Say what names or numbers mean; - reads them from stdin");
  add_enum(lookup)->required();
  lookup->add_option("KEY", arguments.keys, key_help)->required();
  add_exact(lookup);

  CLI::App* list = add("list", List, "List the enums, or one enum's constants");
  list->add_option("--filter", arguments.filter, "Only enums whose name contains this")
      ->excludes(add_enum(list));

  add("releases", Releases, "List the known releases");

  CLI::App* diff = add("diff", Diff, "List what changed between two releases");
  diff->add_option("FROM", arguments.release, "A release")->required()->excludes("--release");
  diff->add_option("TO", arguments.to_release, "Another release")->required();
  add_enum(diff);

  CLI::App* history = add("history", History, "Show an enum's values in every release");
  add_enum(history)->required();
  history->add_option("NAME", arguments.keys, "Only these constants");
  add_exact(history);

  CLI::App* mirror = add("export", Export, "Write an enum as a .proto file");
  add_enum(mirror)->required();
  mirror->add_option("--package", arguments.package, "Its protobuf package")->required();

  CLI::App* translate = add("translate", Translate, "Find the same constant in another numbering");
  add_enum(translate)->required();
  translate->add_option("KEY", arguments.operand, key_help)->required();
  translate->add_option("--to", arguments.to_enum_name, "The target enum (default: the same)");
  translate->add_option("--to-release", arguments.to_release, "Its release (default: the same)");
  add_exact(translate);

  add("search", Search, "List the readings of a number or a word in all enums")
      ->add_option("QUERY", arguments.operand, "A number, or part of a name")
      ->required();

  CLI::App* key_set = add("keyset", KeySet, "Decode a dispatch key set");
  key_set->add_option("BITS", arguments.operand, "Its raw_repr(), in decimal or 0x")->required();
  key_set->get_option("--release")->required()->description("A PyTorch version, or latest");

  CLI::App* check = add("check", Check, "Check a copied table of names and numbers");
  add_enum(check)->required();
  check->add_option("FILE", arguments.operand, "A pair on each line; - is stdin")->required();
  add_exact(check);

  add("health", Health, "Check that the server is serving");
}

absl::StatusOr<ExitCode> RunCommand(Command& command, const Arguments& arguments) {
  ASSIGN_OR_RETURN(const Client client, MakeClient(arguments));
  return command(client, arguments);
}

ExitCode Run(int argc, char** argv) {
  CLI::App app("Says what a PyTorch enum number or name means.", "torchenum");
  app.set_version_flag("--version", "torchenum " TORCHENUM_VERSION);
  app.footer("Exit codes: 0 found, 1 a miss or mismatch, 2 wrong usage, 3 no server.");
  app.failure_message([](const CLI::App*, const CLI::Error& error) {
    return absl::StrCat("torchenum: ", error.what(), " (see --help)\n");
  });
  app.require_subcommand(0, 1);
  Arguments arguments;
  Command* command = nullptr;
  AddCommands(app, arguments, command);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? ExitCode::kFound : ExitCode::kWrongUsage;
  }
  if (command == nullptr) {
    std::cerr << app.help();
    return ExitCode::kWrongUsage;
  }

  const absl::StatusOr<ExitCode> result = RunCommand(*command, arguments);
  if (!std::cout.flush()) return Report(absl::InvalidArgumentError("Cannot write to stdout."));
  return result.ok() ? *result : Report(result.status());
}

}  // namespace
}  // namespace torchenum::cli

// NOLINTNEXTLINE(bugprone-exception-escape): CLI11 throws only if a flag is declared wrongly.
int main(int argc, char** argv) { return static_cast<int>(torchenum::cli::Run(argc, argv)); }
