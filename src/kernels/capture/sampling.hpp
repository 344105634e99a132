#pragma once

#include "kernels/capture/records.hpp"

#include <fnmatch.h>

// Which launches are captured. docs/kernels/diagnosing.md states these limits.

namespace clproof::kernels::capture {

inline bool is_chosen(const Settings& settings, const std::string& kernel, std::uint64_t number) {
  const auto is_named = [&](const std::string& glob) {
    return fnmatch(glob.c_str(), kernel.c_str(), 0) == 0;
  };
  const auto is_within = [&](const auto& range) {
    return range.first <= number && number <= range.second;
  };
  return (settings.kernels.empty() || std::ranges::any_of(settings.kernels, is_named)) &&
         (settings.launches.empty() || std::ranges::any_of(settings.launches, is_within));
}

/// How much may have been used, of seconds and of disk, when a launch is captured.
struct Allowance {
  /// Less new launches stop sooner, which leaves room for the others. Those that the user chose by
  /// number count as new kernels.
  static Allowance of(Novelty novelty, const Settings& settings, double own_seconds) {
    if (novelty == Novelty::kernel || !settings.launches.empty())
      return {HUGE_VAL, settings.max_bytes};
    if (novelty == Novelty::shape) return {30 + own_seconds, settings.max_bytes / 2};
    if (novelty == Novelty::scalars) return {10 + own_seconds, settings.max_bytes / 4};
    return {1 + own_seconds / 4, settings.max_bytes / 8};
  }

  double seconds = 0;
  std::uint64_t bytes = 0;
};

}  // namespace clproof::kernels::capture
