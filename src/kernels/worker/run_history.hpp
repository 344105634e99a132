#pragma once

#include <clproof/timing.hpp>
#include "kernels/worker/fill_patterns.hpp"

#include <cstddef>
#include <string>
#include <vector>

namespace clproof::kernels {

/// The runs that one verification has made. They take the `test_patterns` in turn. A thorough test
/// then repeats one run, or up to seven if they are quick, to look for races.
class RunHistory {
 public:
  explicit RunHistory(bool thorough) : thorough_(thorough) {}

  bool needs_another() const {
    constexpr std::size_t max_runs = 10;
    constexpr double seconds_of_repeats = 0.3;
    if (count() < test_patterns.size() + (thorough_ ? 1 : 0)) return true;
    return thorough_ && count() < max_runs && since_first_.seconds() < seconds_of_repeats;
  }
  std::size_t next_pattern() const { return count() % test_patterns.size(); }

  /// Records a run by the hash of its results.
  void add(const std::string& digest) {
    if (digests_.empty()) since_first_.reset();
    digests_.push_back(digest);
    results_vary_ |= digest != digests_[last_pattern()];
  }

  bool is_thorough() const { return thorough_; }
  std::size_t count() const { return digests_.size(); }
  std::size_t last_pattern() const { return (count() - 1) % test_patterns.size(); }
  const std::string& last_digest() const { return digests_.back(); }
  /// Whether two runs with one pattern gave different results.
  bool results_vary() const { return results_vary_; }

 private:
  bool thorough_;
  std::vector<std::string> digests_;
  bool results_vary_ = false;
  Stopwatch since_first_;
};

}  // namespace clproof::kernels
