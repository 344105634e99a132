#pragma once

#include "base/output_file.hpp"

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace clproof {

enum class Exit { done = 0, device_wrong = 1, bad_input = 2, unavailable = 3 };

/// All of a `main`: it runs `body` on the arguments, and turns an exception into one line and an
/// exit code.
int run_process(int argc, char** argv, const std::function<Exit(std::vector<std::string>)>& body);

/// Undoes the handling of crashes, for a child whose parent reports them.
void let_crashes_through();

/// A program that was installed beside this one.
std::filesystem::path sibling_program(const std::string& name);

/// An OutputFile that leaves nothing behind even if a signal ends the process.
class GuardedFile : public OutputFile {
 public:
  explicit GuardedFile(const std::filesystem::path& path);
  GuardedFile(const GuardedFile&) = delete;
  GuardedFile& operator=(const GuardedFile&) = delete;
  ~GuardedFile();

 private:
  std::string unfinished_;
  std::size_t slot_ = 0;
};

}  // namespace clproof
