#include <clproof/queue.hpp>
#include "base/integers.hpp"
#include "checks/case.hpp"
#include "checks/half/launch.hpp"
#include "checks/half/source.hpp"
#include "checks/half/sweep.hpp"

#include <algorithm>
#include <limits>
#include <map>

namespace clproof::half {
namespace {

using Bytes = std::vector<std::byte>;

std::optional<std::string> reason_to_skip(const Case& test, const Device& device,
                                          const Allowances& allowances) {
  if (test.input() == Element::float64 && !device.info().fp64) return "the device has no fp64";
  if (test.shape == Shape::arithmetic && allowances.default_rounding != Rounding::nearest_even) {
    return "the device's float arithmetic does not round to nearest";
  }
  return std::nullopt;
}

// A batch's kernel, compiled and ready to run any of its cases.
class Probe {
 public:
  Probe(std::span<const Case> cases, const Bench& bench)
      : bench_(bench),
        group_size_(group_size_for(cases.front(), bench.context.device().info())),
        source_(source_of(cases, group_size_)),
        queue_(bench.context),
        kernel_(Program(bench.context, source_.text, bench.build), "probe") {
    // Some drivers finish compiling only at the first launch. With no items it does nothing.
    const Buffer<std::byte> unused(bench.context, Bytes(1024));
    queue_
        .launch(kernel_, kernel_.padded_range({1}, group_size_), unused, unused, 0U, 0U, 0U, 1U, 1U,
                1U, factor, term)
        .wait();
  }

  CaseResult run(const Case& test, std::size_t position, const Stream& stream,
                 const Allowances& allowances) {
    const std::vector<Launch> launches = Launch::all(test, stream, bench_.context.device().info());
    CaseResult result{.best_ns = std::numeric_limits<double>::max()};
    double seconds = 0;
    double elements = 0;
    for (std::size_t number = 0; number < launches.size(); ++number) {
      const Launch& launch = launches[number];
      launch.fill(input_, expected_, actual_);
      // Exactly sized, so that a checking driver sees any access past the ends.
      const Buffer<std::byte> input(bench_.context, input_);
      const Buffer<std::byte> output(bench_.context, actual_);
      kernel_.set_arguments(input, output, source_.selectors[position], launch.items, launch.shift,
                            static_cast<cl_uint>(test.pitch()), launch.stride, launch.repeats,
                            factor, term);
      for (std::uint64_t pass = 0; pass < bench_.passes; ++pass) {
        bench_.heartbeat(number, 0);
        const double took =
            queue_.launch(kernel_, kernel_.padded_range({launch.items}, group_size_)).seconds();
        const auto count = static_cast<double>(launch.items * test.width * launch.repeats);
        result.best_ns = std::min(result.best_ns, 1e9 * took / count);
        seconds += took;
        elements += count;
      }
      queue_.read(output, actual_);
      if (const auto wrong = launch.first_wrong(expected_, actual_, allowances)) {
        return {.status = CaseStatus::fail,
                .detail = launch.describe(*wrong, expected_, actual_),
                .clue = {number, wrong}};
      }
    }
    result.average_ns = 1e9 * seconds / elements;
    return test.shape == Shape::plain ? result : CaseResult{};
  }

 private:
  const Bench& bench_;
  std::size_t group_size_;
  Source source_;
  Queue queue_;
  Kernel kernel_;
  Bytes input_;
  Bytes expected_;
  Bytes actual_;
};

class HalfSuite : public Suite {
 public:
  HalfSuite() : all_(all_cases()) {
    for (const Case& test : all_) by_name_.emplace(test.name(), test);
  }

  std::vector<CaseInfo> cases() const override {
    std::vector<CaseInfo> infos;
    for (Case test : all_) {
      CaseInfo info{test.name(), batch_of(test)};
      if (test.shape == Shape::plain)
        info.cost = static_cast<double>(test.width) * (test.store ? 1 : 0.2);
      if (test.shape == Shape::exhaustive) {
        info.extends = "half/" + test.function() + '/';
        info.cost = 2000;
      }
      infos.push_back(info);
    }
    return infos;
  }

  BuiltCases build(const std::vector<std::string>& names, const Bench& bench) override {
    const Allowances allowances(bench.context.device());
    std::vector<Case> runnable;
    std::map<std::string, std::size_t> positions;
    for (const std::string& name : names) {
      const Case& test = by_name_.at(name);
      if (test.shape == Shape::exhaustive) {
        return [&test, &bench, program = build_sweep(test, bench)](const std::string& /*name*/) {
          return run_sweep(test, program, bench);
        };
      }
      if (reason_to_skip(test, bench.context.device(), allowances)) continue;
      positions[name] = runnable.size();
      runnable.push_back(test);
    }
    const auto probe = runnable.empty() ? nullptr : std::make_shared<Probe>(runnable, bench);
    return [this, &bench, allowances, positions, probe](const std::string& name) -> CaseResult {
      const Case& test = by_name_.at(name);
      if (const auto reason = reason_to_skip(test, bench.context.device(), allowances)) {
        return {.status = CaseStatus::skip, .detail = *reason};
      }
      return probe->run(test, positions.at(name), streams_.of(test, allowances), allowances);
    };
  }

  // The launch that failed, with only the inputs near the wrong element.
  Experiment reproduce(const std::string& name, const Clue& clue, const Device& device) override {
    const Case& test = by_name_.at(name);
    if (test.shape == Shape::exhaustive) return reproduce_sweep(test, clue, device);
    const Launch launch =
        Launch::all(test, streams_.of(test, Allowances(device)), device.info()).at(clue.launch);
    Bytes input;
    Bytes expected;
    Bytes prefill;
    launch.fill(input, expected, prefill);
    const std::size_t group = group_size_for(test, device.info());
    Experiment experiment{.source = source_of({&test, 1}, group).text,
                          .kernel = "probe",
                          .range = {{round_up(launch.items, group)}, {group}}};

    const std::size_t element = clue.element.value_or(0);
    const std::size_t item = launch.item_near(element);
    const std::size_t in = size_of(test.input());
    const std::size_t first = launch.input_index(item - std::min<std::size_t>(item, 1)) * in;
    const std::size_t last = std::min(launch.input_index(item + 2) * in, input.size());
    experiment.add_buffer<std::byte>(input.size(), {&input[first], last - first}, first);
    const std::size_t out = size_of(test.output());
    experiment.add_buffer<std::byte>(prefill.size(), {&prefill[element * out], out}, element * out);
    for (const cl_uint value : {0U, launch.items, launch.shift, static_cast<cl_uint>(test.pitch()),
                                launch.stride, launch.repeats}) {
      experiment.add_value(value);
    }
    experiment.add_value(factor);
    experiment.add_value(term);
    experiment.requirements = {
        requirement_for(1, element, bits_at(expected, element, test.output()), test.output())};
    return experiment;
  }

 private:
  std::vector<Case> all_;
  std::map<std::string, Case> by_name_;
  Streams streams_;
};

}  // namespace
}  // namespace clproof::half

std::unique_ptr<clproof::Suite> clproof::make_half_suite() {
  return std::make_unique<half::HalfSuite>();
}
