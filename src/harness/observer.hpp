#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <string_view>

namespace clproof {

struct Progress {
  /// Such as "Checking" or "Diagnosing".
  std::string_view stage;
  /// How much of that stage is done, from 0 to 1.
  double fraction = 0;
  /// Optional, such as "412 of 886 cases, 0 failed".
  std::string_view detail;
};

/// How a caller watches and stops `check`, `bench`, `tune` or `soak`. The functions are called on
/// the caller's thread.
struct Observer {
  /// After a stop, the call returns the results that it has, marked as interrupted.
  std::stop_token stop;
  std::function<void(const Progress&)> on_progress = [](const Progress& /*progress*/) {};
  /// Gets a line on a problem that does not end the run.
  std::function<void(const std::string&)> on_warning = [](const std::string& /*line*/) {};
};

}  // namespace clproof
