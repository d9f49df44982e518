#include <algorithm>
#include <iostream>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "catalog/failure.h"
#include "catalog/status_macros.h"
#include "catalog/text_file.h"
#include "cli/commands/commands.h"
#include "cli/copied_table.h"
#include "torchenum/v1/check.pb.h"

namespace torchenum::cli {
namespace {

// No enum comes near this, so a longer file is the wrong file.
constexpr int kMaxLines = 100'000;

class Checker {
 public:
  Checker(const Client& client, const v1::ListConstantsResponse& truth, Matching matching)
      : client_(client), truth_(truth), matching_(matching) {
    report_.set_enum_name(truth.enum_name());
    report_.set_release(truth.release());
  }

  absl::Status Add(const TableLine& line) {
    if (!line.value) return AddUnread(line);
    const auto reply = client_.LookupByName(truth_.enum_name(), std::string(line.name),
                                            truth_.release(), matching_);
    if (absl::IsNotFound(reply.status()) && line.may_be_prose) return AddUnread(line);
    report_.set_pair_count(report_.pair_count() + 1);

    v1::CheckedLine checked;
    checked.set_line(line.number);
    checked.set_text(catalog::Escape(line.name));
    checked.set_value(*line.value);
    if (absl::IsNotFound(reply.status()) || absl::IsInvalidArgument(reply.status())) {
      checked.set_message(
          absl::StrCat(reply.status().message(),
                       line.number == 1 ? " If this line is a title, start it with #." : ""));
      *report_.add_unknown() = checked;
      return absl::OkStatus();
    }
    RETURN_IF_ERROR(reply.status());
    named_.insert(reply->constant().name());
    if (reply->constant().value() != *line.value) {
      checked.set_name(reply->constant().name());
      checked.set_expected_value(reply->constant().value());
      *report_.add_wrong() = checked;
    }
    return absl::OkStatus();
  }

  v1::CheckReport Finish() {
    for (const v1::Constant& constant : truth_.constants()) {
      if (!named_.contains(constant.name())) report_.add_missing(constant.name());
    }
    return std::move(report_);
  }

 private:
  absl::Status AddUnread(const TableLine& line) {
    v1::CheckedLine& unread = *report_.add_unread();
    unread.set_line(line.number);
    unread.set_text(catalog::Escape(line.text));
    return absl::OkStatus();
  }

  const Client& client_;
  const v1::ListConstantsResponse& truth_;
  Matching matching_;
  v1::CheckReport report_;
  absl::flat_hash_set<std::string> named_;
};

void Print(const v1::CheckReport& report) {
  for (const v1::CheckedLine& each : report.wrong()) {
    std::cout << "line " << each.line() << ": wrong: " << each.text()
              << (each.name() == each.text() ? "" : " (" + each.name() + ")") << " is "
              << each.expected_value() << ", not " << each.value() << '\n';
  }
  for (const v1::CheckedLine& each : report.unknown()) {
    std::cout << "line " << each.line() << ": unknown: " << each.message() << '\n';
  }
  for (const v1::CheckedLine& each : report.unread()) {
    std::cout << "line " << each.line() << ": not a pair: " << each.text() << '\n';
  }
  if (!report.missing().empty())
    std::cout << "missing: " << absl::StrJoin(report.missing(), ", ") << '\n';
  std::cout << report.enum_name() << " in " << report.release() << ": " << report.pair_count()
            << " pairs, " << report.wrong_size() << " wrong, " << report.unknown_size()
            << " unknown, " << report.missing_size() << " missing, " << report.unread_size()
            << " not read\n";
}

}  // namespace

absl::StatusOr<ExitCode> Check(const Client& client, const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto truth, client.ListConstants(arguments.enum_name, arguments.release));
  const std::string path = arguments.operand == "-" ? "/dev/stdin" : arguments.operand;
  ASSIGN_OR_RETURN(const std::string text, catalog::ReadTextFile(path));
  const auto refuse = [&path](const auto&... cause) {
    return catalog::InFile(path, absl::InvalidArgumentError(absl::StrCat(cause...)));
  };
  if (std::ranges::count(text, '\n') > kMaxLines) {
    return refuse("the file has more than the limit of ", kMaxLines, " lines");
  }

  Checker checker(client, truth, arguments.matching());
  absl::Status status;
  ReadCopiedTable(text, [&](const TableLine& line) {
    if (status.ok()) status = checker.Add(line);
  });
  RETURN_IF_ERROR(status);
  const v1::CheckReport report = checker.Finish();
  if (report.pair_count() == 0) {
    return refuse(
        R"(no line is just a name and a number, such as "Float,6" or "Float = 6")",
        report.unread().empty() ? "" : "; the last is: " + report.unread().rbegin()->text());
  }

  PrintNotes(truth.notes());
  if (arguments.json) {
    PrintJson(report);
  } else {
    Print(report);
  }
  return report.wrong().empty() && report.unknown().empty() ? ExitCode::kFound : ExitCode::kMiss;
}

}  // namespace torchenum::cli
