#include "kernels/diagnose/diagnose.hpp"

#include "core/base/temporary_folder.hpp"
#include "core/base/text.hpp"
#include "harness/plan/printer.hpp"
#include "kernels/diagnose/evidence.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

namespace clproof::kernels {
namespace {

using capture::Omission;

class ProgramDiagnosis {
 public:
  ProgramDiagnosis(const DiagnoseRequest& request, const Observer& observer)
      : request_(request),
        observer_(observer),
        capture_(capture_program(request.capture, folder_.path(), observer.stop)) {}

  DiagnoseResults run() {
    if (observer_.stop.stop_requested()) {
      observer_.stop = {};
      observer_.on_warning("judging what was captured; interrupt again to end at once");
    }
    if (capture_.has_left_processes)
      observer_.on_warning(
          "the program left processes running; their later launches are not judged");
    // All that is written from here on may hold the user's data.
    umask(S_IRWXG | S_IRWXO);
    judge_all();
    account_for_crash();
    name_and_sort();
    groups_.resize(judged_.size());
    if (!request_.evidence.empty()) {
      for_each_kernel("Writing evidence", [&](std::size_t index, const std::stop_token& stop) {
        write_evidence(index, stop);
      });
    }
    return results();
  }

 private:
  void for_each_kernel(std::string_view stage,
                       const std::function<void(std::size_t, const std::stop_token&)>& task) {
    try {
      for_each_in_pool(judged_.size(), request_.settings.jobs, observer_.stop, task,
                       [&](double fraction) {
                         observer_.on_progress({stage, fraction});
                       });
    } catch (const Cancelled&) {
      // The results say what was not reached.
    }
  }

  std::size_t index_of(const Device& device) {
    const auto found = std::ranges::find(devices_, DeviceAddress::of(device),
                                         [](const auto& each) { return DeviceAddress::of(each); });
    const std::size_t index = found - devices_.begin();
    if (found == devices_.end()) devices_.emplace_back(device);
    return index;
  }

  // The program may have seen fewer devices than there are, so names count for more than numbers.
  static const Device* device_for(const capture::DeviceRecord& record,
                                  const std::vector<Device>& all) {
    const Device* found = nullptr;
    for (const Device& device : all) {
      const DeviceInfo& info = device.info();
      if (info.platform_name == trim(record.platform) && info.name == trim(record.name) &&
          (found == nullptr || info.index == record.index))
        found = &device;
    }
    return found;
  }

  std::optional<Device> reference_for(const Device& tested, const std::vector<Device>& all) const {
    if (const std::optional<DeviceAddress>& chosen = request_.reference_device)
      return chosen == DeviceAddress::of(tested) ? std::nullopt : std::optional(chosen->open());
    for (const Device& device : all) {
      if (device.info().platform_index != tested.info().platform_index) return device;
    }
    return std::nullopt;
  }

  static std::vector<Device> all_devices() {
    try {
      return choose_devices({.kind = DeviceChoice::Kind::all});
    } catch (const UnavailableError&) {
      return {};
    }
  }

  void judge_all() {
    const std::vector<Device> all = all_devices();
    std::vector<std::optional<Subject>> subjects;
    std::vector<Device> references;
    for (const capture::CapturedKernel& kernel : capture_.kernels) {
      const Device* device = device_for(kernel.device, all);
      std::optional<Subject>& subject = subjects.emplace_back();
      if (device == nullptr) {
        judged_.push_back(unjudged_kernel(
            kernel, Omission::obstacle,
            fmt::format("only the program can see {}; set its driver's variables for clproof too",
                        quote(kernel.device.name))));
        continue;
      }
      judged_.push_back(unjudged_kernel(kernel, Omission::interrupted));
      judged_.back().counts.device = index_of(*device);
      subject = {DeviceAddress::of(*device), {}, kernel.source, kernel.name, {}, capture_.data};
      if (const std::optional<Device> reference = reference_for(*device, all))
        subject->reference_device = DeviceAddress::of(references.emplace_back(*reference));
    }
    for_each_kernel("Judging", [&](std::size_t index, const std::stop_token& stop) {
      if (!subjects[index]) return;
      const std::optional<std::size_t> device = judged_[index].counts.device;
      judged_[index] =
          judge_kernel(capture_.kernels[index], subjects[index].value(), request_, stop);
      judged_[index].counts.device = device;
    });
    for (const Device& reference : references) reference_devices_.insert(index_of(reference));
  }

  // A crash that nothing explains may have been in a launch that was left out, so it cannot pass.
  void account_for_crash() {
    const auto has_failed = [](const JudgedKernel& each) { return is_failure(each.result.status); };
    if (capture_.ending.signal.empty() || judged_.empty() ||
        std::ranges::any_of(judged_, has_failed))
      return;
    const auto last =
        std::ranges::max_element(capture_.kernels, {}, &capture::CapturedKernel::last_number);
    const std::uint64_t number = last->last_number;
    if (number == 0 || (!last->captured.empty() && last->captured.back().record.number == number))
      return;
    const std::string advice = fmt::format("--launches {} captures that launch", number);
    if (!capture_.ending.is_crash())
      return observer_.on_warning("the program's last launch was left out; " + advice);
    JudgedKernel& judged = judged_.at(last - capture_.kernels.begin());
    judged.result.status = ResultStatus::crash;
    judged.result.detail = fmt::format("{} during or after launch {}, which was left out",
                                       capture_.ending.text, number);
    judged.result.blame = {Blame::Party::unknown, advice};
    if (!judged.result.sanitization) judged.result.sanitization = {.obstacle = "it was left out"};
    judged.counts.launch = number;
    judged.example.reset();
  }

  void name_and_sort() {
    std::map<std::string, std::size_t> uses;
    for (JudgedKernel& each : judged_) {
      const std::size_t use = ++uses[each.counts.name];
      each.result.name = "kernel/" + each.counts.name + (use == 1 ? "" : fmt::format("-{}", use));
    }
    // A build that crashed has no launch, and came after them all.
    std::ranges::stable_sort(judged_, {}, [](const JudgedKernel& each) {
      return is_failure(each.result.status) ? std::pair(false, each.counts.launch - 1)
                                            : std::pair(true, std::uint64_t{0});
    });
  }

  void write_evidence(std::size_t index, const std::stop_token& stop) {
    JudgedKernel& judged = judged_[index];
    if (!judged.example) return;
    try {
      const std::filesystem::path path = kernel_file_path(request_.evidence, judged.result.name);
      write_kernel_file(judged, path, request_, stop);
      judged.counts.kernel_file = path.parent_path().filename() / path.filename();
      groups_[index] = reproduce(judged, devices_.at(judged.counts.device.value()), request_, stop);
      groups_[index].kernel_file = path;
    } catch (const OutputError& error) {
      const std::scoped_lock lock(mutex_);
      lost_outputs_.emplace_back(error.what());
    }
  }

  DiagnoseResults results() {
    DiagnoseResults all{.devices = devices_,
                        .reference_devices = reference_devices_,
                        .ending = capture_.ending,
                        .failed_builds = capture_.failed_builds,
                        .program_seconds = capture_.seconds,
                        .capture_bytes = capture_.bytes};
    CheckResults& checks = all.checks;
    for (std::size_t index = 0; index < judged_.size(); ++index) {
      const CaseResult& result = checks.results.emplace_back(std::move(judged_[index].result));
      checks.cases.push_back({.name = result.name});
      all.kernels.push_back(std::move(judged_[index].counts));
      if (is_failure(result.status)) checks.groups.emplace_back(groups_[index]).members = {index};
    }
    for (const std::string& line : lost_outputs_) observer_.on_warning(line);
    checks.lost_output = !lost_outputs_.empty();
    checks.interrupted = observer_.stop.stop_requested();
    checks.seconds = stopwatch_.seconds();
    return all;
  }

  const DiagnoseRequest& request_;
  Observer observer_;
  Stopwatch stopwatch_;
  TemporaryFolder folder_;
  capture::Capture capture_;
  std::vector<DescribedDevice> devices_;
  std::set<std::size_t> reference_devices_;
  std::vector<JudgedKernel> judged_;
  /// One for each of those.
  std::vector<FailureGroup> groups_;
  std::mutex mutex_;
  std::vector<std::string> lost_outputs_;
};

}  // namespace

std::uint64_t DiagnoseResults::launches() const {
  std::uint64_t total = 0;
  for (const DiagnosedKernel& kernel : kernels) total += kernel.launches;
  return total;
}

std::uint64_t DiagnoseResults::unjudged() const {
  std::uint64_t total = 0;
  for (const DiagnosedKernel& kernel : kernels) {
    for (const auto& [omission, count] : kernel.left_out) {
      const bool is_sampled =
          kernel.judged > 0 && (omission == Omission::time || omission == Omission::disk);
      if (!is_sampled && omission != Omission::not_chosen) total += count;
    }
  }
  return total;
}

DiagnoseResults diagnose_program(const DiagnoseRequest& request, const Observer& observer) {
  return ProgramDiagnosis(request, observer).run();
}

}  // namespace clproof::kernels
