#include "harness/bench/bench.hpp"

#include <clproof/error.hpp>
#include "core/base/lists.hpp"
#include "core/base/option_error.hpp"
#include "core/base/patterns.hpp"
#include "harness/bench/jobs.hpp"
#include "harness/workers/isolated_worker.hpp"

#include <algorithm>
#include <set>

namespace clproof {
namespace {

class Bench {
 public:
  Bench(const BenchRequest& request, const DescribedDevice& device, const Observer& observer)
      : request_(request), device_(device), observer_(observer), worker_(request.worker_command) {}

  BenchResults run() {
    try {
      measure_all();
      results_.event_times_wrong =
          !call(TestClockJob{DeviceAddress::of(device_)}).result.value_or(true);
    } catch (const Cancelled&) {
      results_.interrupted = true;
    }
    std::vector<Measurement>& all = results_.measurements;
    std::stable_partition(all.begin(), all.end(),
                          [](const Measurement& each) { return !each.is_users; });
    find_shares(all);
    return results_;
  }

 private:
  template <class Job>
  Reply<Job> call(const Job& job) {
    Reply<Job> reply = worker_.call(job, {request_.timeout, request_.timeout}, observer_.stop);
    if (!reply.result) require_device_fault(reply.fault);
    return reply;
  }

  // A user's kernel goes first, because only running it tells which peaks it needs.
  void measure_all() {
    std::vector<Benchmark> built_in;
    std::set<std::string> chosen;
    std::set<std::string> ceilings;
    for (const Benchmark& benchmark : request_.benchmarks) {
      chosen.insert(benchmark.name);
      RooflineCost cost = benchmark.cost;
      if (benchmark.is_users()) {
        observer_.on_progress({"Measuring", 0, benchmark.name});
        cost = add(benchmark).cost;
      } else {
        built_in.push_back(benchmark);
      }
      for (const std::string& name : ceilings_of(cost)) ceilings.insert(name);
    }
    std::vector<Benchmark> all = request_.peaks;
    std::erase_if(all, [&](const Benchmark& each) {
      return !ceilings.contains(each.name) || chosen.contains(each.name);
    });
    append(all, built_in);
    double done = 0;
    for (const Benchmark& benchmark : all) {
      add(benchmark).was_chosen = chosen.contains(benchmark.name);
      observer_.on_progress({"Measuring", ++done / static_cast<double>(all.size())});
    }
  }

  Measurement& add(const Benchmark& benchmark) {
    Measurement& measurement = results_.measurements.emplace_back(measure_in_worker(benchmark));
    measurement.name = benchmark.name;
    measurement.is_users = benchmark.is_users();
    if (request_.on_result) request_.on_result(measurement);
    return measurement;
  }

  Measurement measure_in_worker(const Benchmark& benchmark) {
    if (const auto reason = skip_reason(benchmark.requirements, device_))
      return {.status = ResultStatus::skip, .detail = *reason};
    const auto target = BenchmarkTarget::of(device_, request_.build, request_.scale);
    const Reply reply = call(MeasureJob{target, benchmark.name, benchmark.definition});
    if (reply.result) {
      // A wrong kernel may have damaged the process.
      if (benchmark.is_users() && !reply.result->passed()) worker_.reset();
      return *reply.result;
    }
    const Fault& fault = reply.fault;
    if (!benchmark.is_users()) {
      if (fault.kind == Fault::Kind::unavailable) throw UnavailableError(fault.detail);
      if (fault.kind == Fault::Kind::build_error && !target.flags.empty())
        throw OptionError("check ", "compiler_flags", ": " + fault.detail);
    }
    return {.status = status_of(fault), .detail = fault.detail};
  }

  const BenchRequest& request_;
  const DescribedDevice& device_;
  const Observer& observer_;
  IsolatedWorker worker_;
  BenchResults results_;
};

}  // namespace

Tally BenchResults::tally() const {
  Tally counts{.interrupted = interrupted};
  for (const Measurement& each : measurements) {
    if (each.was_chosen || is_failure(each.status)) counts.add(each.status);
  }
  return counts;
}

std::vector<Benchmark> select_benchmarks(std::vector<Benchmark> all,
                                         const std::vector<std::string>& patterns,
                                         const std::vector<Benchmark>& own) {
  if (patterns.empty() && !own.empty()) return own;
  const std::set<std::string> wanted =
      matching(patterns, names_of(all), "benchmark", "'clproof bench --list' names them all");
  std::erase_if(all, [&](const Benchmark& each) { return !wanted.contains(each.name); });
  append(all, own);
  return all;
}

BenchResults bench(const BenchRequest& request, const DescribedDevice& device,
                   const Observer& observer) {
  require_valid_scale(request.scale);
  return Bench(request, device, observer).run();
}

}  // namespace clproof
