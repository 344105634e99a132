#pragma once

#include "core/base/output_file.hpp"

#include <cstddef>
#include <filesystem>
#include <stop_token>
#include <string>
#include <thread>

// The ways that a process can end abruptly. None leaves an unfinished file.

namespace clproof {

/// Call it before any thread starts.
void handle_signals();

/// For a worker, whose parent reports its crashes.
void let_crashes_through();

/// Says that `ulimit -v` was reached, and exits without unwinding.
[[noreturn]] void end_at_memory_limit();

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
  std::jthread watcher_;
};

/// While this lives, a signal that would end the process waits.
class HeldSignals {
 public:
  HeldSignals();
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals();
};

/// An OutputFile that leaves nothing behind even if a signal ends the process.
class GuardedFile : public OutputFile {
 public:
  explicit GuardedFile(const std::filesystem::path& path);
  GuardedFile(const GuardedFile&) = delete;
  GuardedFile& operator=(const GuardedFile&) = delete;
  ~GuardedFile() override;

  /// A signal waits for it, because it may be copying over the old bytes.
  void commit() override;

 private:
  std::string unfinished_;
  std::size_t slot_ = 0;
};

}  // namespace clproof
