#pragma once

#include "harness/bench/benchmark.hpp"
#include "harness/check/grouping.hpp"
#include "report/page/gallery.hpp"

#include <span>
#include <string>
#include <vector>

namespace clproof::report {

/// All that was learnt about one device.
struct Findings {
  /// Groups of failed cases that were not expected, and wrong benchmarks and pictures.
  std::size_t faults() const;

  CheckResults check;
  std::vector<Measurement> measurements;
  std::vector<Picture> pictures;
};

/// A web page that needs no other file and has no script.
std::string report_page(std::span<const Findings> devices);

/// A folding section for each suite, failures first, which lists every case. If its names fill a
/// grid, it also has a row for each second part of a name, a function, and a column for each third.
std::string case_grid(const CheckResults& run);

/// The ceilings and the workloads under them, as SVG. Empty if too little was measured.
std::string roofline(std::span<const Measurement> measurements);

}  // namespace clproof::report
