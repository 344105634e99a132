#pragma once

#include "common/console.hpp"
#include "common/report.hpp"
#include "common/signals.hpp"
#include "soak/soak.hpp"

#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace clproof::soak {

/// The flags and outputs that `clproof soak` and `clproof-fleet soak` share.
class SoakCommand {
 public:
  /// Declares all but --timeout and the device's flags.
  void declare(Arguments& arguments);
  bool takes_stdout() const;
  /// Opens the output files. Throws if that fails, or if the flags do not fit together.
  void prepare(const DeviceFlags& flags, double timeout);

  /// Soaks a DeviceChoice or a Cluster, and shows its progress.
  template <class Devices>
  SoakResults run(const Devices& devices, const std::stop_token& stop) const {
    ConsoleObserver observer(stop, quiet_, true);
    if (quiet_) observer.on_warning = Observer().on_warning;
    return soak(request_, devices, observer);
  }

  /// Writes the files, and finishes the report.
  Exit finish(const SoakResults& results, Report& report);

 private:
  void update_metrics(const SoakResults& results);

  SoakRequest request_;
  std::vector<std::string> patterns_;
  bool quiet_ = false;
  std::filesystem::path junit_path_;
  std::filesystem::path metrics_path_;
  std::optional<GuardedFile> junit_;
  std::optional<GuardedFile> metrics_;
  Stopwatch since_metrics_;
};

}  // namespace clproof::soak
