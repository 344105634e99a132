#pragma once

#include "common/report.hpp"

#include <map>
#include <set>
#include <string>

namespace clproof {

/// The --scale flag of the commands that run benchmarks.
void declare_scale(Arguments& arguments, double& scale);

void declare_timeout(Arguments& arguments, double& timeout);

/// A fleet's table of the slowest and fastest device of each model, at each of some jobs.
class RateRanges {
 public:
  explicit RateRanges(std::string job_heading) : job_heading_(std::move(job_heading)) {}

  void add(const std::string& model, const std::string& job, double rate, const std::string& unit);
  std::string text() const;

 private:
  struct Rates {
    std::string unit;
    std::set<double> all;
  };

  std::string job_heading_;
  std::map<std::pair<std::string, std::string>, Rates> rates_;
};

}  // namespace clproof
