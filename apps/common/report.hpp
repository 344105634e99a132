#pragma once

#include <clproof/device.hpp>
#include <clproof/program.hpp>
#include "common/device_flags.hpp"
#include "common/process.hpp"
#include "core/formats/json.hpp"
#include "harness/device_report.hpp"
#include "harness/measure/passes.hpp"
#include "harness/measure/verdict.hpp"

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace clproof {

/// Nothing verified is never a pass.
inline Exit exit_for_results(bool any_wrong, bool any_verified) {
  if (any_wrong) return Exit::device_wrong;
  return any_verified ? Exit::done : Exit::unavailable;
}

/// So much of something done in one pass, for a rate.
struct Work {
  double amount = 0;
  /// "options" gives "options/s" and the key "options_per_second".
  std::string unit;
};

/// The parts of a command's wall time, which follow one another.
enum class CommandPhase { starting, setup, orbit, timed_passes, job, closing };

/// What a command has to say, as text while it goes or as one JSON object at the end.
class Report {
 public:
  /// With `stdout_taken`, the results are on stdout, so the report goes to stderr.
  Report(std::string_view command, const DeviceFlags& flags, bool stdout_taken = false);

  /// Text that was asked for, and text that -q leaves out.
  void print(std::string_view text) const;
  void info(std::string_view text) const;

  void add_devices(const std::vector<Device>& devices);
  /// For a device that is itself the subject. The text also says where it is.
  void add_tested_device(const Device& device);
  void add_workarounds(const std::vector<std::string>& notices);
  /// Runs what builds a job's programs. With -e, a failed self-test is reported as a failed
  /// verification; without, it is left to end the command as an error.
  bool passes_self_test(const std::vector<Device>& devices, const std::function<void()>& build);
  /// Gives the wall time since the last phase, or since the process began, to this one.
  void end_phase(CommandPhase phase);
  /// Gives some of the running phase's time to another.
  void set_aside(CommandPhase phase, double seconds);
  /// Does nothing without -t.
  void add_timing(const PassTime& time, const std::vector<Work>& work, const StageTimes& stages);
  /// Gives the exit code for it, and does nothing else without -e. `noun` is what was counted.
  Exit add_verdict(const Verdict& verdict, std::string_view noun);

  /// Prints the JSON, if it was asked for, and passes `code` on.
  Exit finish(Exit code = Exit::done) const;

  Json json;

 private:
  void write(std::string_view text) const;
  void add_wall_time(const StageTimes& stages);

  const DeviceFlags& flags_;
  bool stdout_taken_;
  std::map<CommandPhase, double> phases_;
  double in_phases_ = 0;
};

/// Writes `program` to the file of --dump. Only --json prints anything.
Exit dump_program(std::string_view command, const DeviceFlags& flags, const Program& program);

}  // namespace clproof
