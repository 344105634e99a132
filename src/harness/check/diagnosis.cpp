#include "harness/check/diagnosis.hpp"

#include <clproof/error.hpp>
#include "core/base/output_file.hpp"
#include "core/base/temporary_folder.hpp"
#include "core/base/text.hpp"
#include "harness/check/case_worker.hpp"
#include "harness/check/shrinking.hpp"
#include "harness/plan/printer.hpp"
#include "harness/plan/reducer.hpp"
#include "harness/workers/device_worker.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clproof {
namespace {

namespace fs = std::filesystem;

// Each step of shrinking a hang takes a whole timeout.
constexpr double shrinking_seconds = 60;
constexpr double compiling_seconds = 120;
constexpr std::size_t max_cases_tried = 3;

// The exit code, or nothing if it ran out of time.
std::optional<int> run_command(const std::vector<std::string>& command, double timeout,
                               const std::stop_token& stop) {
  Child child(command, Child::Outputs());
  const Stopwatch stopwatch;
  if (!poll_until([&] { return child.has_ended() || stopwatch.seconds() > timeout; }, stop))
    throw Cancelled();
  return child.has_ended() ? std::optional(child.end().code) : std::nullopt;
}

class Diagnosis {
 public:
  Diagnosis(const CheckResults& run, std::size_t index, const RunSettings& settings,
            const std::stop_token& stop)
      : run_(run),
        info_(run.cases[index]),
        seen_(run.results[index]),
        settings_(settings),
        stop_(stop),
        worker_(run.device, settings, stop, true) {
    worker_.muted = true;
    worker_.confined = info_.upsets_driver;
    // The reproducer itself still gets the whole timeout.
    worker_.short_timeout = info_.brief && seen_.status == ResultStatus::timeout;
  }

  // Records the plan that fails, from a program with as few other cases in it as will do.
  bool record(bool shrink) {
    if (fails_beside({})) return true;
    std::vector<std::string> others;
    for (std::size_t index = 0; index < run_.cases.size(); ++index) {
      const CaseInfo& other = run_.cases[index];
      if (other.batch == info_.batch && other.name != info_.name &&
          run_.results[index].status != ResultStatus::skip)
        others.push_back(other.name);
    }
    if (others.empty() || !fails_beside(others)) return false;
    if (shrink)
      reduce_list(others, [&](const auto& rest) {
        return !rest.empty() && has_time() && fails_beside(rest);
      });
    return true;
  }

  // Takes a plan that is known to fail, so that none need be recorded.
  void adopt(const TestPlan& plan) { plan_ = plan; }

  std::optional<Reproducer> write_reproducer(const fs::path& directory) {
    stopwatch_.reset();
    const TestPlan smallest = reduce(plan_, location_, [&](const TestPlan& plan) {
      return has_time() && worker_.run(plan).fails_as(seen_);
    });
    // Some faults show only now and then.
    for (const TestPlan& plan : {smallest, plan_, smallest, plan_}) {
      worker_.restart();
      const CaseResult result = worker_.run(plan);
      if (!result.fails_as(seen_)) continue;
      ReproducerFiles files = files_for(plan, result);
      const std::optional<bool> shows = shows_fault(files, result.status);
      if (shows == false) continue;

      Reproducer written = write(std::move(files), plan, directory);
      written.compiled = shows.has_value();
      plan_ = plan;
      return written;
    }
    return std::nullopt;
  }

  Reproducer write_untried_reproducer(const fs::path& directory) const {
    CaseResult result = seen_;
    if (result.status == ResultStatus::fail) result.detail = "a reduction that was interrupted";
    Reproducer written = write(files_for(plan_, result), plan_, directory);
    written.interrupted = true;
    return written;
  }

  std::optional<bool> is_cured_by_opt_disable() {
    constexpr std::string_view option = "-cl-opt-disable";
    // The optimiser also exposes a kernel's own undefined behaviour.
    if (seen_.blame && seen_.blame->party != Blame::Party::driver) return std::nullopt;
    // That a rare failure stays away once proves nothing.
    if (seen_.status == ResultStatus::flaky || plan_.source.empty() ||
        plan_.options.find(option) != std::string::npos)
      return std::nullopt;
    TestPlan plan = plan_;
    plan.options += fmt::format(" {}", option);
    try {
      if (worker_.run(plan).status == ResultStatus::pass) {
        // Some failures of a kernel file show only when its runs are compared, so no one plan
        // fails.
        if (info_.is_users() && worker_.run(plan_).status == ResultStatus::pass)
          return std::nullopt;
        return true;
      }
      // No option mends a mistake in a user's kernel, or a fault in an API call.
      if (info_.is_users() || !plan_.calls.empty()) return std::nullopt;
      return false;
    } catch (const InputError&) {
      return std::nullopt;  // The compiler does not take the option.
    }
  }

 private:
  ReproducerFiles files_for(const TestPlan& plan, const CaseResult& result) const {
    const DeviceInfo& device = run_.device.info();
    return c_program(
        plan, run_.device,
        fmt::format("{} on {}, driver {}\n{}: {}{}", info_.name, printable(device.name),
                    printable(device.driver_version), name_of(result.status),
                    printable(result.detail), seen_.rule.empty() ? "" : "\nRule: " + seen_.rule));
  }

  Reproducer write(ReproducerFiles files, const TestPlan& plan, const fs::path& directory) const {
    const fs::path folder = reproducer_folder(directory, info_);
    if (info_.shrink != nullptr && !plan_.launches.empty())
      add_kernel_file(KernelFile::of_buffers(plan_), files);
    write_files(folder, files);
    return {folder, numbered_lines(plan.source).size()};
  }

  bool has_time() const { return stopwatch_.seconds() < shrinking_seconds; }

  bool fails_beside(const std::vector<std::string>& others) {
    // The batch keeps the run's order, which decides the program's text.
    std::vector<std::string> batch;
    for (const CaseInfo& each : run_.cases) {
      if (each.name == info_.name ||
          std::find(others.begin(), others.end(), each.name) != others.end())
        batch.push_back(each.name);
    }
    worker_.restart();
    const std::optional<CaseResult> unbuilt = worker_.build(batch, info_.definition);
    if (!(unbuilt ? *unbuilt : worker_.run(info_)).fails_as(seen_)) return false;
    const std::optional<TestPlan>& plan = worker_.last_plan();
    if (!plan) return false;
    plan_ = *plan;
    plan_.options = trim(settings_.flags + ' ' + plan_.options);
    location_ = worker_.last_location();
    return true;
  }

  // Nothing if there is no C compiler, or it lacks OpenCL's header or library.
  std::optional<bool> shows_fault(const ReproducerFiles& files, ResultStatus status) const {
    const TemporaryFolder folder;
    const fs::path source = folder.path() / c_program_name;
    const fs::path program = folder.path() / "reproduce";
    write_files(folder.path(), files);
    if (run_command({"cc", source, "-lOpenCL", "-o", program}, compiling_seconds, stop_) != 0)
      return std::nullopt;
    const std::optional<int> exit =
        run_command({"env", "-C", info_.upsets_driver ? folder.path() : ".", program},
                    (worker_.short_timeout ? 1 : 3) * settings_.timeout, stop_);
    constexpr int not_started = 127;
    if (exit == not_started) return std::nullopt;
    return status == ResultStatus::timeout ? !exit : exit.value_or(0) != 0;
  }

  const CheckResults& run_;
  const CaseInfo& info_;
  const CaseResult& seen_;
  const RunSettings& settings_;
  std::stop_token stop_;
  CaseWorker worker_;
  Stopwatch stopwatch_;
  TestPlan plan_;
  std::optional<FailureLocation> location_;
};

void diagnose_one(FailureGroup& group, const CheckResults& run, const RunSettings& settings,
                  const fs::path& directory, const std::stop_token& stop) {
  std::vector<std::size_t> members = group.members;
  members.resize(std::min(members.size(), max_cases_tried));
  if (group.shrunk) members.insert(members.begin(), members[0]);
  for (std::size_t tried = 0; tried < members.size(); ++tried) {
    Diagnosis diagnosis(run, members[tried], settings, stop);
    if (tried > 0) {  // The shrunk case did not show the fault after all.
      group.shrunk = nullptr;
      group.constructs.clear();
    }
    if (group.shrunk) {
      diagnosis.adopt(group.shrunk->plan);
    } else if (!diagnosis.record(!directory.empty())) {
      continue;
    }
    if (!directory.empty() && !(group.reproducer = diagnosis.write_reproducer(directory))) continue;
    group.cured_by_opt_disable = diagnosis.is_cured_by_opt_disable();
    return;
  }
}

}  // namespace

fs::path reproducer_folder(const fs::path& directory, const CaseInfo& info) {
  std::string name = info.name;
  // Dots stand for slashes, so those in a user's own name are escaped, as in a URL.
  if (info.is_users()) {
    replace_all(name, "%", "%25");
    replace_all(name, ".", "%2E");
  }
  std::replace(name.begin(), name.end(), '/', '.');
  return directory / name;
}

void diagnose(std::span<FailureGroup* const> groups, const CheckResults& run,
              const RunSettings& settings, const fs::path& directory, const Observer& observer) {
  const auto diagnose_at = [&](std::size_t index, const std::stop_token& stop) {
    diagnose_one(*groups[index], run, settings, directory, stop);
  };
  try {
    for_each_in_pool(groups.size(), settings.jobs, observer.stop, diagnose_at,
                     [&](double fraction) {
                       observer.on_progress({"Diagnosing", fraction});
                     });
  } catch (const Cancelled&) {
    for (FailureGroup* group : groups) {
      if (!group->shrunk || group->reproducer || directory.empty()) continue;
      Diagnosis diagnosis(run, group->members[0], settings, observer.stop);
      diagnosis.adopt(group->shrunk->plan);
      group->reproducer = diagnosis.write_untried_reproducer(directory);
    }
  }
}

}  // namespace clproof
