#pragma once

#include "benchmarks/runner.hpp"
#include "checks/grouping.hpp"
#include "page/gallery.hpp"

#include <span>
#include <string>
#include <vector>

namespace clproof {

/// All that was learnt about one device.
struct Findings {
  /// Groups of failed cases that were not expected, and wrong benchmarks and pictures.
  std::size_t faults() const;

  DeviceResults check;
  std::vector<Measurement> measurements;
  std::vector<Picture> pictures;
};

/// A web page that needs no other file and has no script.
std::string report_page(std::span<const Findings> devices);

/// The cases as HTML tables. A suite whose names fill a grid gets a row for each second part of a
/// name, such as a function, and a column for each third part. Other suites are listed.
std::string case_grid(const DeviceResults& run);

/// The ceilings and the workloads under them, as SVG. Empty if too little was measured.
std::string roofline(std::span<const Measurement> measurements);

}  // namespace clproof
