#pragma once

#include "core/base/output_file.hpp"

#include <cstddef>
#include <filesystem>
#include <mutex>
#include <stop_token>
#include <string>

// A signal that ends the process first removes its unfinished files and temporary folders.

namespace clproof {

/// Call it before any thread starts.
void handle_signals();

/// Restores the default action for a crash. It is for a process whose parent reports crashes.
void let_crashes_through();

/// Removes a file or folder when this is destroyed, or when a signal ends the process first.
class RemovedAtExit {
 public:
  explicit RemovedAtExit(std::string path);
  RemovedAtExit(const RemovedAtExit&) = delete;
  RemovedAtExit& operator=(const RemovedAtExit&) = delete;
  ~RemovedAtExit();

 private:
  std::string path_;
  std::size_t slot_ = 0;
};

/// While this lives, Ctrl-C and signals like it only request a stop, so that a command can write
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
};

/// While this lives, a signal that would end the process waits.
class HeldSignals {
 public:
  HeldSignals();

 private:
  std::scoped_lock<std::recursive_mutex> lock_;
};

/// An OutputFile that leaves nothing behind even if a signal ends the process.
class GuardedFile : public OutputFile {
 public:
  explicit GuardedFile(const std::filesystem::path& path) : OutputFile(path) {}

  /// A signal waits for this, because it may be copying over the old bytes.
  void commit() override;
  /// Writes `text` and commits, as `try_to_write` would.
  bool try_to_commit(std::string_view text);

 private:
  RemovedAtExit unfinished_{unfinished_path()};
};

}  // namespace clproof
