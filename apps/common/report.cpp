#include "common/report.hpp"

#include <clproof/table.hpp>
#include <clproof/version.hpp>
#include "common/console.hpp"
#include "common/signals.hpp"
#include "core/base/file_identity.hpp"
#include "core/base/text.hpp"
#include "harness/measure/self_test.hpp"
#include "harness/measure/units.hpp"

#include <fmt/format.h>

#include <cmath>

namespace clproof {

Report::Report(std::string_view command, const DeviceFlags& flags, bool stdout_taken)
    : json({{"format", "clproof-report"},
            {"version", 1},
            {"clproof", version()},
            {"command", command}}),
      flags_(flags),
      stdout_taken_(stdout_taken) {}

void Report::write(std::string_view text) const {
  stdout_taken_ ? print_to_stderr(text) : clproof::print(text);
}

void Report::print(std::string_view text) const {
  if (!flags_.json) write(text);
}

void Report::info(std::string_view text) const {
  if (!flags_.quiet) print(text);
}

void Report::add_devices(const std::vector<Device>& devices) {
  for (const Device& device : devices) {
    json["devices"].push_back(json_of(device.info()));
    if (!stdout_taken_ || flags_.timing)
      info(fmt::format("Device: {}\n", printable(device.info().name)));
  }
}

void Report::add_tested_device(const Device& device) {
  add_devices({device});
  if (!stdout_taken_ || flags_.timing) info("  " + location_line(device.info()) + '\n');
}

void Report::add_workarounds(const std::vector<std::string>& notices) {
  for (const std::string& notice : notices) {
    json["workarounds"].push_back(notice);
    if (!(flags_.json && stdout_taken_)) warn(notice);
  }
}

bool Report::passes_self_test(const std::vector<Device>& devices,
                              const std::function<void()>& build) {
  try {
    build();
    return true;
  } catch (const SelfTestError& error) {
    if (!flags_.verify) throw;
    add_devices(devices);
    add_verdict(error.verdict, "self-test result");
    return false;
  }
}

void Report::end_phase(CommandPhase phase) { set_aside(phase, process_seconds() - in_phases_); }

void Report::set_aside(CommandPhase phase, double seconds) {
  if (seconds > 0) phases_[phase] += seconds;
  in_phases_ += seconds;
}

void Report::add_wall_time(const StageTimes& stages) {
  constexpr auto names = std::to_array<std::pair<const char*, const char*>>(
      {{"starting", "Starting"},
       {"setup", "Driver and programs"},
       {"orbit", "Orbit and preview"},
       {"timed_passes", "Timed passes"},
       {"job", "The job, file to file"},
       {"closing", "Closing files and devices"}});
  Json& timing = json["timing"];
  Table table({"Phase", "Wall time"});
  for (const auto& [phase, seconds] : phases_) {
    const auto& [key, label] = names.at(static_cast<std::size_t>(phase));
    timing["phase_seconds"][key] = seconds;
    table.add_row({label, format_seconds(seconds)});
  }
  timing["wall_seconds"] = in_phases_;
  table.add_row({"Total", format_seconds(in_phases_)});
  std::vector<std::string> busy;
  for (std::size_t stage = 0; stage < stage_names.size(); ++stage) {
    const double seconds = stages.seconds.at(stage);
    if (seconds == 0) continue;
    timing["thread_seconds"][std::string(stage_names.at(stage))] = seconds;
    busy.push_back(fmt::format("{} {}", stage_names.at(stage), format_seconds(seconds)));
  }
  print('\n' + table.text());
  if (!busy.empty())
    print(fmt::format("In the job, summed over threads: {}.\n", fmt::join(busy, ", ")));
}

void Report::add_timing(const PassTime& time, const std::vector<Work>& work,
                        const StageTimes& stages) {
  if (!flags_.timing) return;
  const double setup_seconds =
      phases_[CommandPhase::setup] +
      (phases_.contains(CommandPhase::orbit) ? phases_[CommandPhase::orbit] : 0);
  Json& timing = json["timing"] = {{"passes", flags_.passes},
                                   {"setup_seconds", setup_seconds},
                                   {"transfer_seconds", time.device.transfer},
                                   {"kernel_seconds", time.device.kernel},
                                   {"host_to_host_seconds", time.wall}};
  std::vector<std::string> header{"Stage", "Time"};
  std::vector<std::string> kernel{"Kernel", format_seconds(time.device.kernel)};
  std::vector<std::string> whole{"Host to host", format_seconds(time.wall)};
  for (const Work& done : work) {
    header.push_back(done.unit + "/s");
    kernel.emplace_back(format_amount(done.amount / time.device.kernel));
    whole.emplace_back(format_amount(done.amount / time.wall));
    const std::string key = lower_case(done.unit);
    timing[key] = done.amount;
    timing[key + "_per_second"] = done.amount / time.wall;
    timing["kernel_" + key + "_per_second"] = done.amount / time.device.kernel;
  }
  Table table(header);
  for (std::vector<std::string> row : {{"Set-up", format_seconds(setup_seconds)},
                                       {"Transfer", format_seconds(time.device.transfer)},
                                       kernel,
                                       whole}) {
    row.resize(header.size());
    table.add_row(row);
  }
  print(table.text());
  add_wall_time(stages);
}

Exit Report::add_verdict(const Verdict& verdict, std::string_view noun) {
  if (!flags_.verify) return Exit::done;
  const Exit code = exit_for_results(verdict.wrong > 0, verdict.checked > 0);
  json["verification"] = {{"passed", code == Exit::done},
                          {"checked", verdict.checked},
                          {"wrong", verdict.wrong},
                          {"set_aside", verdict.set_aside},
                          {"worst_share_of_bound", verdict.worst_ratio},
                          {"worst", verdict.worst}};
  std::string text =
      verdict.passed()
          ? fmt::format("Passed! Checked {}", count_of(verdict.checked, noun))
          : fmt::format("Failed: {} of {} wrong", verdict.wrong, count_of(verdict.checked, noun));
  if (code == Exit::unavailable) text = fmt::format("Not verified: checked no {}", noun);
  if (verdict.set_aside > 0)
    text += fmt::format(", and set aside {} as unstable", verdict.set_aside);
  if (code == Exit::unavailable) {
    print(text + ".\n");
    return code;
  }
  text += ". Worst error: ";
  if (std::isfinite(verdict.worst_ratio)) {
    text += fmt::format("{:.2g} of its bound{}", verdict.worst_ratio, verdict.passed() ? "" : "; ");
  }
  print(text + (verdict.passed() ? "" : verdict.worst) + ".\n");
  if (!verdict.passed() && !stdout_taken_)
    warn("the device's results are wrong, so no file was written");
  return code;
}

Exit Report::finish(Exit code) const {
  if (flags_.json) write(json_text(json, 2) + '\n');
  return code;
}

Exit dump_program(std::string_view command, const DeviceFlags& flags, const Program& program) {
  const HeldSignals held;
  program.save(flags.dump);
  Report report(command, flags, is_stdout(flags.dump));
  report.json["devices"].push_back(json_of(program.context().device().info()));
  return report.finish();
}

}  // namespace clproof
