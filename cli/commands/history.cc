#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <map>
#include <ranges>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "catalog/number.h"
#include "catalog/status_macros.h"
#include "cli/commands/commands.h"

namespace torchenum::cli {
namespace {

// A run of releases that agree.
struct Column {
  std::string first;
  std::string last;
  bool custom = false;
  bool imported = true;
  std::map<std::string, int64_t> values;

  std::string Cell(const std::string& name) const {
    const auto found = values.find(name);
    if (found != values.end()) return absl::StrCat(found->second);
    return imported ? "-" : "?";
  }
};

struct Grid {
  std::string enum_name;
  std::vector<std::string> names;
  std::vector<Column> columns;

  void AddColumn(Column column) {
    if (!columns.empty() && !column.custom && columns.back().imported == column.imported &&
        columns.back().values == column.values) {
      columns.back().last = column.first;
    } else {
      columns.push_back(std::move(column));
    }
  }

  // The cells of column `i` under its two-line heading, with each change marked.
  std::vector<std::string> Cells(size_t i) const {
    const Column& column = columns[i];
    std::vector<std::string> cells = {column.first, column.last.empty() ? "" : "-" + column.last};
    for (const std::string& name : names) {
      const bool changed = i > 0 && column.imported && columns[i - 1].imported &&
                           column.Cell(name) != columns[i - 1].Cell(name);
      cells.push_back(column.Cell(name) + (changed ? "*" : ""));
    }
    return cells;
  }
};

size_t TerminalWidth() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

// Columns that do not fit beside the others go in another table below.
void Print(const Grid& grid) {
  const auto width_of = [](const std::vector<std::string>& cells) {
    return std::ranges::max(cells, {}, &std::string::size).size();
  };
  std::vector<std::string> labels = {"NAME", ""};
  labels.insert(labels.end(), grid.names.begin(), grid.names.end());

  std::cout << grid.enum_name << " (* changed, - absent, ? not imported)\n";
  for (size_t next = 0; next < grid.columns.size();) {
    if (next > 0) std::cout << '\n';
    Table table;
    for (const std::string& label : labels) table.push_back({label});
    for (size_t width = width_of(labels); next < grid.columns.size(); ++next) {
      const std::vector<std::string> cells = grid.Cells(next);
      width += kColumnGap + width_of(cells);
      if (width > TerminalWidth() && table.front().size() > 1) break;
      for (size_t row = 0; row < cells.size(); ++row) table[row].push_back(cells[row]);
    }
    PrintTable(table);
  }
}

// The constants' names, in the newest release's order, and then those that it has lost.
std::vector<std::string> AllNames(const std::vector<v1::ListConstantsResponse>& replies) {
  std::vector<std::string> names;
  absl::flat_hash_set<std::string> seen;
  for (const v1::ListConstantsResponse& reply : std::views::reverse(replies)) {
    for (const v1::Constant& constant : reply.constants()) {
      if (seen.insert(constant.name()).second) names.push_back(constant.name());
    }
  }
  return names;
}

void KeepOnly(const std::vector<std::string>& names, v1::ListConstantsResponse& reply) {
  auto& constants = *reply.mutable_constants();
  const auto unwanted = std::ranges::remove_if(constants, [&](const v1::Constant& constant) {
    return !absl::c_linear_search(names, constant.name());
  });
  constants.erase(unwanted.begin(), unwanted.end());
}

// The name of the constant that `key` spells, in the newest release that has one.
absl::StatusOr<std::string> SourceName(const Client& client, const Arguments& arguments,
                                       const v1::ListReleasesResponse& known,
                                       const std::string& key) {
  if (const auto number = catalog::ParseValue(key); !number.ok() || number->has_value()) {
    return absl::InvalidArgumentError("history takes names, not numbers. With none it shows all.");
  }
  for (const auto& release : std::views::reverse(known.releases())) {
    const auto reply =
        client.LookupByName(arguments.enum_name, key, release.name(), arguments.matching());
    if (reply.ok()) return reply->constant().name();
    if (!absl::IsNotFound(reply.status())) return reply.status();
  }
  return client.LookupByName(arguments.enum_name, key, "latest", arguments.matching()).status();
}

}  // namespace

absl::StatusOr<ExitCode> History(const Client& client, const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto known, client.ListReleases());
  std::vector<std::string> wanted;
  for (const std::string& key : arguments.keys) {
    ASSIGN_OR_RETURN(wanted.emplace_back(), SourceName(client, arguments, known, key));
  }

  Grid grid;
  std::vector<v1::ListConstantsResponse> replies;
  for (const v1::ReleaseInfo& release : known.releases()) {
    Column column{.first = release.name(), .custom = release.custom()};
    auto reply = client.ListConstants(arguments.enum_name, release.name());
    const auto reason = GetFailure(reply.status()).value_or(v1::Failure()).reason();
    column.imported = reason != v1::Failure::REASON_ENUM_NOT_IMPORTED;
    if (column.imported && reason != v1::Failure::REASON_ENUM_NOT_IN_RELEASE) {
      RETURN_IF_ERROR(reply.status());
      PrintNotes(reply->notes());
      if (!wanted.empty()) KeepOnly(wanted, *reply);
      for (const v1::Constant& each : reply->constants()) column.values[each.name()] = each.value();
      replies.push_back(*std::move(reply));
    }
    grid.AddColumn(std::move(column));
  }

  // A look-up in the newest release says why there is nothing to show, and what to try.
  if (replies.empty()) return client.ListConstants(arguments.enum_name, "latest").status();
  grid.enum_name = replies.back().enum_name();
  grid.names = AllNames(replies);

  if (arguments.json) {
    for (const v1::ListConstantsResponse& reply : replies) PrintJson(reply);
  } else {
    Print(grid);
  }
  return ExitCode::kFound;
}

}  // namespace torchenum::cli
