#pragma once

#include "base/output_file.hpp"

#include <cstddef>
#include <filesystem>
#include <functional>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

namespace clproof {

enum class Exit { done = 0, device_wrong = 1, bad_input = 2, unavailable = 3, internal = 4 };

/// Of two devices' codes, the one to exit with. A wrong device matters most.
Exit worse_of(Exit first, Exit second);

/// Runs `body` on the arguments, and turns an exception into one line and an exit code.
Exit run_guarded(const std::function<Exit(std::vector<std::string>)>& body,
                 const std::vector<std::string>& words);

/// All of a `main`: `run_guarded`, with signals handled.
int run_process(int argc, char** argv, const std::function<Exit(std::vector<std::string>)>& body);

/// The wall time since the program was loaded.
double process_seconds();

/// The hidden command that makes a program a worker, and the words that start this program as one.
inline constexpr const char* worker_name = "worker";
inline std::vector<std::string> worker_command() { return {"/proc/self/exe", worker_name}; }

/// Undoes the handling of crashes, for a worker whose parent reports them.
void let_crashes_through();

/// While this lives, Ctrl-C, SIGTERM and SIGHUP only request a stop, so that a command can write
/// what it has. A second later, another one ends the process at once.
class DeferredInterrupt {
 public:
  DeferredInterrupt();
  DeferredInterrupt(const DeferredInterrupt&) = delete;
  DeferredInterrupt& operator=(const DeferredInterrupt&) = delete;
  /// If there was a signal, this ends the process by it.
  ~DeferredInterrupt();

  std::stop_token stop() const { return stop_.get_token(); }

 private:
  std::stop_source stop_;
  std::jthread watcher_;
};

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
