#include "tests/support/files.h"

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "absl/strings/str_split.h"
#include "gtest/gtest.h"

namespace torchenum::test {

std::filesystem::path SourceDir() { return SOURCE_DIR; }
std::filesystem::path BuildDir() { return BUILD_DIR; }

const std::filesystem::path& ScratchDir() {
  static const std::filesystem::path kPath = [] {
    std::string pattern = std::filesystem::temp_directory_path() / "torchenum-test-XXXXXX";
    return std::filesystem::path(mkdtemp(pattern.data()));
  }();
  [[maybe_unused]] static const int kRegistered =
      std::atexit([] { std::filesystem::remove_all(kPath); });
  return kPath;
}

std::string ReadFile(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  EXPECT_TRUE(file.is_open()) << path;
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

std::string WriteFile(const std::string& name, const std::string& content) {
  const std::filesystem::path path = ScratchDir() / name;
  std::filesystem::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << content;
  return path;
}

std::vector<std::vector<std::string>> ReadRows(const std::string& name) {
  std::vector<std::vector<std::string>> rows;
  for (const absl::string_view line :
       absl::StrSplit(ReadFile(SourceDir() / "tests/data" / name), '\n', absl::SkipEmpty())) {
    if (line.front() != '#') rows.push_back(absl::StrSplit(line, '\t'));
  }
  rows.erase(rows.begin());
  return rows;
}

}  // namespace torchenum::test
