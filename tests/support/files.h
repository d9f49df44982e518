#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace torchenum::test {

std::filesystem::path SourceDir();
std::filesystem::path BuildDir();

// An empty directory of this process's own, removed at exit.
const std::filesystem::path& ScratchDir();

// Fails the test if the file cannot be opened.
std::string ReadFile(const std::filesystem::path& path);

// Writes a file in ScratchDir(), and returns its path.
std::string WriteFile(const std::string& name, const std::string& content);

// The rows of a tab-separated file in tests/data, without its header and comments.
std::vector<std::vector<std::string>> ReadRows(const std::string& name);

}  // namespace torchenum::test
