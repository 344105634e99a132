#pragma once

#include <clproof/timing.hpp>
#include "common/console.hpp"
#include "harness/check/grouping.hpp"
#include "harness/check/journal.hpp"
#include "harness/check/selection.hpp"

#include <optional>
#include <stop_token>
#include <vector>

namespace clproof {

/// Runs cases on one device, with progress and the journal. What has finished is added to
/// `results`, even if it is stopped.
class CheckRun {
 public:
  struct Options {
    bool quiet = false;
    bool verbose = false;
    /// Of the whole run, if a search is to follow the chosen cases.
    std::optional<double> duration;
  };

  /// The journal may be null.
  CheckRun(DeviceResults& results, const RunSettings& settings, Journal* journal,
           const Options& options, std::stop_token stop);

  std::size_t count_in_journal(const std::vector<CaseInfo>& cases) const;
  void run(const std::vector<CaseInfo>& cases);
  /// Until the duration is up.
  void search(FurtherCases further);
  /// False if it could not be written. The run goes on, so that its other reports are not lost.
  bool is_journal_whole() const { return is_journal_whole_; }

 private:
  const CaseResult* earlier_result(const CaseInfo& info) const;
  void run_round(const std::vector<CaseInfo>& cases, bool until_time_is_up);
  void announce(const CaseResult& result);

  DeviceResults& results_;
  const RunSettings& settings_;
  Journal* journal_;
  Options options_;
  std::stop_token stop_;
  Stopwatch stopwatch_;
  ProgressLine progress_;
  std::size_t failures_ = 0;
  bool is_journal_whole_ = true;
};

}  // namespace clproof
