#pragma once

#include <clproof/timing.hpp>
#include "base/temporary_folder.hpp"
#include "checks/child.hpp"
#include "common/report.hpp"

#include <optional>
#include <string>
#include <vector>

namespace clproof {

/// A device that takes one request at a time. worker.cpp has the requests. A reply with "fault"
/// says why there is no result, and ends the station's use.
class Station {
 public:
  virtual ~Station() = default;
  virtual void send(const Json& request) = 0;
  /// The reply, if it has come. It does not wait.
  virtual std::optional<Json> poll() = 0;

  Json wait();
};

/// This rank's device. Only a child process calls the driver, because a rank that crashed would
/// take the whole job with it.
class LocalStation : public Station {
 public:
  /// `words` is the command line, and `place` the rank's number among those of its host.
  LocalStation(const std::vector<std::string>& words, int place, double timeout);

  void send(const Json& request) override;
  std::optional<Json> poll() override;

 private:
  TemporaryFolder folder_;
  Child child_;
  double timeout_;
  Stopwatch silence_;
};

/// Sleeps for a moment between polls, so that waiting leaves the cores to a CPU device.
void doze();

}  // namespace clproof
