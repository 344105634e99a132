#include "checks/half/sweep.hpp"

#include <clproof/error.hpp>
#include <clproof/queue.hpp>
#include "base/integers.hpp"
#include "runtime/pinned.hpp"
#include "runtime/pipeline.hpp"
#include "runtime/specialise.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <vector>

namespace clproof::half {
namespace {

constexpr std::uint64_t all_floats = std::uint64_t{1} << 32U;
// Every half and midpoint is a multiple of this in a float's bits, so all of a run's floats but
// its first have one result.
constexpr std::size_t run_length = 4096;
// A multiple of every width.
constexpr std::size_t launch_floats = 3U << 20U;

std::string source_of(const Case& test) {
  const std::string width = test.width == 1 ? "" : std::to_string(test.width);
  std::string lanes = "0";
  for (std::size_t lane = 1; lane < test.width; ++lane) lanes += fmt::format(", {}", lane);
  return preamble(false) +
         fmt::format(
             "kernel void sweep(global half* out, uint first) {{\n"
             "  const uint item = get_global_id(0);\n"
             "  {0}(as_float{1}(first + item * {2} + (uint{1})({3})), item, out);\n}}\n",
             test.function(), width, test.width, lanes);
}

std::size_t halves_of(const Case& test) { return launch_floats / test.width * test.pitch(); }

std::uint16_t right_result(std::uint64_t bits, Rounding rounding) {
  return narrow(value_of(bits, Element::float32), rounding);
}

// The first float, of those from `first`, whose result is wrong.
std::optional<std::uint64_t> first_wrong(const Case& test, const Allowances& allowances,
                                         std::uint64_t first,
                                         std::span<const std::uint16_t> results) {
  const Rounding rounding = allowances.rounding_of(test);
  for (std::size_t start = 0; start < results.size() && first + start < all_floats;
       start += run_length) {
    const auto run = results.subspan(start, run_length);
    const bool uniform = std::memcmp(&run[1], &run[2], (run_length - 2) * sizeof run[0]) == 0;
    for (std::size_t index = 0; index < (uniform ? 2 : run_length); ++index) {
      const std::uint64_t bits = first + start + index;
      if (!is_allowed(test, allowances, bits, right_result(bits, rounding), run[index]))
        return bits;
    }
  }
  return std::nullopt;
}

// Sweeps on one queue. The buffer is not cleared between launches, which would take as long as
// they do: it is the ordinary cases that look for missing writes.
class Sweeper {
 public:
  Sweeper(const Case& test, const Program& program, const Allowances& allowances)
      : test_(test),
        allowances_(allowances),
        queue_(program.context()),
        kernel_(program, "sweep"),
        pinned_(pin_memory(queue_, 2 * halves_of(test))),
        results_(reinterpret_cast<std::uint16_t*>(pinned_.get()), halves_of(test)) {
    std::fill(results_.begin(), results_.end(), 0x5a5b);
    buffer_ = program.context().device().info().shares_host_memory
                  ? Buffer<std::uint16_t>::writing(program.context(), results_)
                  : Buffer<std::uint16_t>(program.context(), results_);
  }

  CaseResult sweep(std::uint64_t launch) {
    const std::uint64_t first = launch * launch_floats;
    queue_
        .launch(kernel_, kernel_.exact_range({launch_floats / test_.width}), buffer_,
                static_cast<cl_uint>(first))
        .wait();
    queue_.read(buffer_, results_);
    std::span<const std::uint16_t> dense = results_;
    if (test_.pitch() != test_.width) {
      packed_.resize(launch_floats);
      for (std::size_t index = 0; index < launch_floats; ++index)
        packed_[index] = results_[index + index / 3];
      dense = packed_;
    }
    const auto wrong = first_wrong(test_, allowances_, first, dense);
    if (!wrong) return {};
    return {.status = CaseStatus::fail,
            .detail = fmt::format("input {:#010x} ({}), lane {}: expected {:#06x}, actual {:#06x}",
                                  *wrong, value_of(*wrong, Element::float32), *wrong % test_.width,
                                  right_result(*wrong, allowances_.rounding_of(test_)),
                                  dense[*wrong - first]),
            .clue = {launch, *wrong - first}};
  }

 private:
  Case test_;
  Allowances allowances_;
  Queue queue_;
  Kernel kernel_;
  std::shared_ptr<std::byte> pinned_;
  std::span<std::uint16_t> results_;
  std::vector<std::uint16_t> packed_;
  Buffer<std::uint16_t> buffer_;
};

}  // namespace

Experiment::Requirement requirement_for(std::size_t argument, std::size_t index, std::uint64_t bits,
                                        Element element) {
  const std::size_t bytes = size_of(element);
  if (!std::isnan(value_of(bits, element))) return {argument, bytes, index, bits, bits};
  const std::uint64_t magnitude = element == Element::half ? 0x7fff : 0x7fffffff;
  return {argument,  bytes,    index, element == Element::half ? 0x7c01U : 0x7f800001U,
          magnitude, magnitude};
}

Program build_sweep(const Case& test, const Bench& bench) {
  return {bench.context, source_of(test), bench.build};
}

CaseResult run_sweep(const Case& test, const Program& program, const Bench& bench) {
  const Allowances allowances(bench.context.device());
  // The host's comparing, or the copying before it, is the slow part beside a GPU.
  const std::size_t queues = std::min<std::size_t>(host_threads(), 4);
  std::vector<std::unique_ptr<Sweeper>> sweepers;
  std::vector<Worker> workers;
  const std::uint64_t launches = divide_up(all_floats, launch_floats);
  CaseResult outcome;
  std::stop_source stop;
  for (std::size_t queue = 0; queue < queues; ++queue) {
    Sweeper& sweeper = *sweepers.emplace_back(std::make_unique<Sweeper>(test, program, allowances));
    workers.push_back({1, 1, [&](Chunk chunk, const std::stop_token& /*stop*/) -> Delivery {
                         return [&, next = chunk.first + 1, result = sweeper.sweep(chunk.first)] {
                           bench.heartbeat(
                               next, static_cast<double>(next) / static_cast<double>(launches));
                           outcome = result;
                           if (is_failure(result.status)) stop.request_stop();
                         };
                       }});
  }
  try {
    run_chunks(launches, workers, {.stop = stop.get_token()});
  } catch (const Cancelled&) {
    // By the first wrong result, which is the outcome.
  }
  return outcome;
}

Experiment reproduce_sweep(const Case& test, const Clue& clue, const Device& device) {
  const std::size_t items = launch_floats / test.width;
  const std::size_t group =
      std::bit_floor(std::min<std::size_t>(256, device.info().max_work_group_size));
  Experiment experiment{.source = source_of(test), .kernel = "sweep", .range = {{items}, {group}}};
  const std::uint64_t first = clue.launch * launch_floats;
  experiment.add_buffer<std::uint16_t>(halves_of(test));
  experiment.add_value(static_cast<cl_uint>(first));
  if (const auto element = clue.element) {
    experiment.requirements.push_back(requirement_for(
        0, *element / test.width * test.pitch() + *element % test.width,
        right_result(first + *element, Allowances(device).rounding_of(test)), Element::half));
  }
  return experiment;
}

}  // namespace clproof::half
