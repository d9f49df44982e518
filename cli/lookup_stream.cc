#include "cli/lookup_stream.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <iostream>
#include <set>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "catalog/failure.h"
#include "catalog/names.h"
#include "catalog/number.h"
#include "catalog/request_limits.h"
#include "catalog/status_macros.h"

namespace torchenum::cli {
namespace {

constexpr size_t kBlockBytes = 256 << 10;
constexpr int kMiss = -1;

// Answers blocks of lines, with one batch for a block's numbers and one for its names.
class Decoder {
 public:
  Decoder(const Client& client, const Arguments& arguments)
      : client_(client), arguments_(arguments) {}

  // Every line of `block` ends in "\n".
  absl::Status Decode(absl::string_view block) {
    lines_.clear();
    values_.clear();
    names_.clear();
    while (!block.empty()) {
      const size_t length = std::ranges::find(block, '\n') - block.begin();
      lines_.push_back({block.substr(0, length), Classify(block.substr(0, length))});
      block.remove_prefix(length + 1);
    }
    ASSIGN_OR_RETURN(const auto by_value,
                     client_.BatchLookup(arguments_.enum_name, values_, arguments_.release));
    v1::BatchLookupResponse by_name;
    if (!names_.empty()) {
      ASSIGN_OR_RETURN(by_name, client_.BatchLookup(arguments_.enum_name, names_,
                                                    arguments_.release, arguments_.matching()));
    }
    Write(by_value, by_name);
    return absl::OkStatus();
  }

  // NOT_FOUND if any line was a miss.
  absl::Status Verdict() const {
    if (misses_ == 0) return absl::OkStatus();
    return absl::NotFoundError(
        absl::StrCat("Lines not found: ", misses_, ". ",
                     other_encoding_ ? "The input must be UTF-8, with LF or CRLF after each line."
                                     : "Look one up by itself to see why."));
  }

 private:
  enum class Kind : uint8_t { kBlank, kValue, kName, kJunk };
  struct Line {
    absl::string_view text;
    Kind kind;
  };

  // Also adds the line to its batch.
  Kind Classify(absl::string_view line) {
    if (line.size() > catalog::kMaxTextBytes) return Kind::kJunk;
    const absl::string_view key = catalog::StripSpaceAndQuotes(line);
    if (key.empty()) return Kind::kBlank;
    const auto value = catalog::ParseValue(key);
    if (!value.ok()) return Kind::kJunk;
    if (value->has_value()) {
      values_.push_back(**value);
      return Kind::kValue;
    }
    // No name has other bytes, and any that are not UTF-8 would fail the whole batch.
    const absl::string_view name = arguments_.exact ? absl::StripSuffix(line, "\r") : key;
    if (!std::ranges::all_of(name, absl::ascii_isprint)) return Kind::kJunk;
    names_.emplace_back(name);
    return Kind::kName;
  }

  // The output line of each of a reply's constants.
  std::vector<std::string> Render(const v1::BatchLookupResponse& reply) {
    for (const v1::Note& note : reply.notes()) {
      if (noted_.insert(note.kind()).second) PrintNote(note.text());
    }
    std::vector<std::string> rendered;
    for (const v1::Constant& constant : reply.constants()) {
      if (!arguments_.json) {
        rendered.push_back(absl::StrCat(constant.name(), "\t", constant.value(), "\n"));
        continue;
      }
      v1::QualifiedConstant hit;
      hit.set_enum_name(reply.enum_name());
      hit.set_release(reply.release());
      *hit.mutable_constant() = constant;
      rendered.push_back(ToJson(hit) + "\n");
    }
    return rendered;
  }

  void AppendMiss(absl::string_view line, bool ambiguous) {
    ++misses_;
    line = absl::StripSuffix(line, "\r");
    if (absl::StrContains(line, '\0') || absl::StrContains(line, '\r')) other_encoding_ = true;
    if (arguments_.json) {
      output_ += ambiguous ? "{\"miss\":\"ambiguous\"}\n" : "{\"miss\":\"unknown\"}\n";
    } else {
      absl::StrAppend(&output_, ambiguous ? "??\t" : "?\t", catalog::Escape(line), "\n");
    }
  }

  void Write(const v1::BatchLookupResponse& by_value, const v1::BatchLookupResponse& by_name) {
    const std::vector<std::string> value_hits = Render(by_value);
    const std::vector<std::string> name_hits = Render(by_name);
    const int* value_index = by_value.indexes().data();
    const int* name_index = by_name.indexes().data();
    for (const auto& [text, kind] : lines_) {
      int index = kMiss;
      if (kind == Kind::kValue) index = *value_index++;
      if (kind == Kind::kName) index = *name_index++;
      if (index >= 0) {
        output_ += (kind == Kind::kValue ? value_hits : name_hits)[index];
      } else if (kind == Kind::kBlank) {
        output_ += arguments_.json ? "{}\n" : "\n";
      } else {
        AppendMiss(text, index != kMiss);
      }
      if (output_.size() > kBlockBytes) Flush();
    }
    Flush();
  }

  void Flush() {
    std::cout << output_ << std::flush;
    output_.clear();
  }

  const Client& client_;
  const Arguments& arguments_;
  std::vector<Line> lines_;
  std::vector<int64_t> values_;
  std::vector<std::string> names_;
  std::string output_;
  std::set<v1::Note::Kind> noted_;
  int64_t misses_ = 0;
  bool other_encoding_ = false;
};

}  // namespace

absl::StatusOr<ExitCode> LookUpStream(const Client& client, const Arguments& arguments) {
  Decoder decoder(client, arguments);
  RETURN_IF_ERROR(decoder.Decode(""));  // A wrong enum is an error before any input comes.
  std::string buffer(kBlockBytes, '\0');
  size_t held = 0;  // The start of a line that has not ended yet.
  while (std::cout) {
    const ssize_t size = read(STDIN_FILENO, buffer.data() + held, buffer.size() - held);
    if (size < 0)
      return absl::InvalidArgumentError("stdin: " + std::generic_category().message(errno));
    if (size == 0) break;
    const absl::string_view text(buffer.data(), held + size);
    const size_t whole = text.rfind('\n') + 1;  // 0 if there is none.
    if (whole > 0) RETURN_IF_ERROR(decoder.Decode(text.substr(0, whole)));
    // A line past the limit is a miss, however it goes on.
    held = std::min(text.size() - whole, catalog::kMaxTextBytes + 1);
    std::char_traits<char>::move(buffer.data(), buffer.data() + whole, held);
  }
  if (held > 0) RETURN_IF_ERROR(decoder.Decode(buffer.substr(0, held) + "\n"));

  RETURN_IF_ERROR(decoder.Verdict());
  return ExitCode::kFound;
}

}  // namespace torchenum::cli
