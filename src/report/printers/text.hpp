#pragma once

#include "harness/bench/baseline.hpp"
#include "harness/bench/bench.hpp"
#include "harness/check/grouping.hpp"
#include "harness/tune/tune.hpp"

#include <string>
#include <vector>

// Results as text for a terminal. With `quiet`, only what the user must act on.

namespace clproof::kernels {
struct DiagnoseResults;
}

namespace clproof::report {

/// Such as "fail half/vload_half2/global: ...", with no newline.
std::string result_line(const CaseResult& result);
/// The same for a failure, without the bits and lanes of a driver's wrong value.
std::string outline_line(const CaseResult& failure);
/// The report on a kernel's findings, with each line indented after a newline.
std::string findings_text(const std::optional<Sanitization>& found);
/// A heading and the first few entries under it, or nothing if there are none.
std::string section(std::string_view title, const std::vector<std::string>& entries,
                    std::size_t max_entries = 20);
/// A section with a line for each of the driver's faults whose first result is wanted, the most
/// serious first.
std::string fault_section(std::string_view title, const CheckResults& run,
                          const std::function<bool(const CaseResult&)>& is_wanted);
/// The name of the first of some results, and how many more there are.
std::string cases_text(const CheckResults& run, const std::vector<std::size_t>& members);
/// Whether it is of generated kernels that nothing has tried to reduce.
bool is_unreduced(const CheckResults& run, const FailureGroup& group);
/// The sections of a check's report that even a quiet one has, and its last line.
std::string check_sections(const CheckResults& run, bool verbose = false);
std::string verdict_line(const CheckResults& run, std::string_view if_all_skipped);

struct CheckStyle {
  bool quiet = false;
  /// Gives all that is known of each of a driver's faults, and not one line.
  bool verbose = false;
  /// Adds a table of the timed cases.
  bool timing = false;
  /// Whether the run was compared with an earlier one.
  bool compared = false;
};
std::string check_text(const CheckResults& run, const CheckStyle& style);

std::string diagnose_text(const kernels::DiagnoseResults& run, bool quiet);

// The cells of a table of what was measured.
std::vector<std::string> measurement_header();
std::vector<std::string> measurement_row(const Measurement& measurement);
/// `earlier` may be null. Otherwise a column says what has changed.
std::string bench_text(const BenchResults& run, const EarlierRates* earlier);

/// Such as "crash TILE=16: ...", and then any findings, with no newline at the end.
std::string candidate_line(const Candidate& candidate, const Tunable& tunable);
std::string tune_text(const TuneResults& run, const Tunable& tunable, bool quiet);

}  // namespace clproof::report
