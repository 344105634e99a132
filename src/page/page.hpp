#pragma once

#include "benchmarks/runner.hpp"
#include "checks/case.hpp"
#include "checks/expectations.hpp"
#include "page/gallery.hpp"

#include <span>
#include <string>
#include <vector>

namespace clproof {

/// All that was learnt about one device.
struct Findings {
  /// Failed cases that were not expected, and wrong benchmarks and pictures.
  std::size_t faults() const;
  /// False if a workload's case crashed or hung.
  bool can_run_workloads() const;

  Device device;
  Expectations expectations;
  std::vector<CaseResult> cases;
  std::vector<Measurement> measurements;
  std::vector<Picture> pictures;
};

/// A web page that needs no other file and has no script.
std::string report_page(std::span<const Findings> devices);

/// The cases as an HTML table: a row for each function, and a column for each address space.
std::string case_grid(const Findings& findings);

/// The ceilings and the workloads under them, as SVG. Empty if too little was measured.
std::string roofline(std::span<const Measurement> measurements);

}  // namespace clproof
