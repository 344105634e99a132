#pragma once

#include <clproof/scheduler.hpp>
#include <clproof/timing.hpp>
#include "harness/observer.hpp"

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>

namespace clproof {

/// Writes to standard output. Throws OutputError if that fails.
void print(std::string_view text);
void print_to_stderr(std::string_view text);

/// Writes one line on standard error, after the program's name.
void warn(std::string_view message);

/// If `write` throws OutputError, this warns and gives false, so that other outputs are not lost.
bool try_to_write(const std::function<void()>& write);

/// The fraction done and the time left, on one line of standard error if that is a terminal.
class ProgressLine {
 public:
  /// With `logged`, anything but a terminal gets a new line for each tenth, or each half minute.
  ProgressLine(std::string label, bool quiet, bool logged = false);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  /// With a total of 0, `done` is a number of bytes out of an unknown total.
  void update(std::uint64_t done, std::uint64_t total);
  Control control();
  /// Sets text to show after the fraction, such as "412 of 886 cases".
  void set_detail(std::string detail) { detail_ = std::move(detail); }
  void clear();

 private:
  std::string label_;
  std::string detail_;
  bool terminal_;
  bool enabled_;
  bool shown_ = false;
  double next_seconds_ = 0.5;
  double logged_fraction_ = 0;
  Stopwatch stopwatch_;
};

/// Shows a library call's progress and warnings on standard error.
class ConsoleObserver : public Observer {
 public:
  /// `logged` is as for ProgressLine.
  ConsoleObserver(std::stop_token token, bool quiet, bool logged) {
    stop = std::move(token);
    on_warning = warn;
    on_progress = [this, quiet, logged](const Progress& progress) {
      constexpr std::uint64_t steps = 1'000'000;
      if (stage_ != progress.stage)
        line_ = std::make_unique<ProgressLine>(stage_ = progress.stage, quiet, logged);
      line_->set_detail(std::string(progress.detail));
      line_->update(static_cast<std::uint64_t>(progress.fraction * steps), steps);
    };
  }

  /// Call it before printing anything else.
  void clear() {
    if (line_) line_->clear();
  }

 private:
  std::string stage_;
  std::unique_ptr<ProgressLine> line_;
};

}  // namespace clproof
