#include "soak/loads.hpp"

#include <clproof/fill.hpp>
#include <clproof/queue.hpp>
#include "chains.cl.hpp"
#include "core/base/patterns.hpp"
#include "core/runtime/specialise.hpp"
#include "local.cl.hpp"
#include "soak/references.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace clproof::soak {
namespace {

/// A kernel whose arguments are its output, a seed and a number of rounds.
struct ComputeKernel {
  std::string name;
  std::string source;
  /// Words that each work-item writes.
  std::size_t lanes = 1;
  std::size_t group_size = 0;
  std::size_t items_per_compute_unit = 0;
  /// The work for one word in one round, in the load's unit.
  double amount_per_round = 0;
  std::function<PeriodWords(std::uint32_t seed, std::uint32_t rounds)> answers;
};

// The device is never told the answers: the host reads every word, and compares it.
class ComputeLoad : public Load {
 public:
  ComputeLoad(const LoadContext& context, ComputeKernel spec)
      : spec_(std::move(spec)),
        seed_(context.seed),
        queue_(context.context),
        kernel_(Program(context.context, spec_.source, context.build), spec_.name),
        range_{{std::min(context.device().compute_units * spec_.items_per_compute_unit, max_items)},
               {spec_.group_size}},
        words_(range_.global[0] * spec_.lanes),
        out_(context.context, words_.size()) {}

  Pass run() override {
    ++pass_;
    rounds_ = next_rounds_;
    const Stopwatch stopwatch;
    Pass pass{.finding = repeat()};
    const double growth = std::min(target_seconds / stopwatch.seconds(), max_growth);
    // A wrong pass may be short only because it was lost.
    if (growth > min_growth && rounds_ < max_rounds && !pass.finding) {
      next_rounds_ = static_cast<std::uint32_t>(std::ceil(rounds_ * growth));
    } else {
      pass.amount = static_cast<double>(words_.size()) * spec_.amount_per_round * rounds_;
    }
    return pass;
  }

  std::optional<Finding> repeat() override {
    const auto seed = static_cast<std::uint32_t>(random_bits(seed_, pass_));
    queue_.fill(out_, unwritten);
    const Event launch = queue_.launch(kernel_, range_, out_, seed, rounds_);
    const PeriodWords answers = spec_.answers(seed, rounds_);
    launch.wait();
    std::fill(words_.begin(), words_.end(), unwritten);
    queue_.read(out_, words_);
    return compare_with(answers);
  }

 private:
  // Passes grow to this length, which hides the host's part but does not trip a display's watchdog.
  static constexpr double target_seconds = 0.04;
  static constexpr double min_growth = 1.5;
  static constexpr double max_growth = 16;
  static constexpr std::uint32_t max_rounds = 1U << 24U;
  static constexpr std::size_t max_items = 1U << 21U;
  static constexpr std::uint32_t unwritten = 0xdeadbeef;

  std::optional<Finding> compare_with(const PeriodWords& answers) const {
    const auto expected = [&](std::size_t first, std::size_t offset) {
      return answers[offset] + static_cast<std::uint32_t>(first + offset) * golden32;
    };
    std::optional<Finding> finding;
    for (std::size_t first = 0; first < words_.size(); first += answers.size()) {
      std::uint32_t wrong = 0;
      for (std::size_t offset = 0; offset < answers.size(); ++offset)
        wrong += words_[first + offset] != expected(first, offset) ? 1 : 0;
      if (wrong == 0) continue;
      for (std::size_t offset = 0; !finding; ++offset) {
        if (words_[first + offset] != expected(first, offset))
          finding = finding_at(first + offset, expected(first, offset));
      }
      finding->wrong_words += wrong;
    }
    return finding;
  }

  Finding finding_at(std::size_t index, std::uint32_t expected) const {
    Finding finding{
        .kind = words_[index] == unwritten ? Finding::Kind::lost_work : Finding::Kind::wrong_bits,
        .work_item = index / spec_.lanes,
        .expected = expected,
        .actual = words_[index],
        .words = words_.size()};
    if (spec_.lanes > 1) finding.lane = index % spec_.lanes;
    return finding;
  }

  ComputeKernel spec_;
  std::uint64_t seed_;
  Queue queue_;
  Kernel kernel_;
  Range range_;
  std::vector<std::uint32_t> words_;
  Buffer<std::uint32_t> out_;
  std::uint64_t pass_ = 0;
  std::uint32_t rounds_ = 1;
  std::uint32_t next_rounds_ = 1;
};

// This is several times what a GPU's compute unit holds, so that none idles for long at the end.
constexpr std::size_t gpu_items = 8192;
constexpr std::size_t gpu_group_size = 256;

// It must be unsigned, or a vector of uint could not be multiplied by it.
std::string golden_cl() { return fmt::format("#define GOLDEN {}U\n", golden32); }

std::unique_ptr<Load> make_chain_load(ChainType type, const std::string& kernel,
                                      const LoadContext& context) {
  const DeviceInfo& device = context.device();
  const bool cpu = device.type == DeviceType::cpu;
  const bool wide = type == ChainType::fp64;
  const std::size_t lanes = register_lanes(device, wide);
  const std::string name = "#define KERNEL " + kernel + '\n';
  // A step is two multiply-adds; or a multiplication, an addition, a rotation and an exclusive or.
  constexpr double operations_per_step = 4;
  return std::make_unique<ComputeLoad>(
      context, ComputeKernel{.name = kernel,
                             .source = specialise(wide,
                                                  {{"WIDTH", lanes},
                                                   {"INTEGER", type == ChainType::integer},
                                                   {"FUSED", device.hardware_fma},
                                                   {"PERIOD", chain_period},
                                                   {"CHAINS", chains_per_lane},
                                                   {"STEPS", chain_steps_per_round}},
                                                  {name, golden_cl(), chains_cl}),
                             .lanes = lanes,
                             .group_size = group_size_up_to(cpu ? 16 : gpu_group_size, device),
                             .items_per_compute_unit = cpu ? 1024 : gpu_items,
                             .amount_per_round =
                                 operations_per_step * chains_per_lane * chain_steps_per_round,
                             .answers = std::bind_front(chain_answers, type, device.hardware_fma)});
}

std::unique_ptr<Load> make_local_load(const LoadContext& context) {
  const DeviceInfo& device = context.device();
  const bool cpu = device.type == DeviceType::cpu;
  // Several such groups at once fill a compute unit's local memory.
  const std::size_t bytes = std::bit_floor(std::min<std::size_t>(device.local_memory_bytes, 32768));
  Ring ring{.cells = bytes / 2 / sizeof(cl_uint4)};
  ring.group_size = group_size_up_to(std::min(cpu ? 64 : gpu_group_size, ring.cells), device);
  return std::make_unique<ComputeLoad>(
      context,
      ComputeKernel{
          .name = "soak_local",
          .source = specialise(
              false,
              {{"WIDTH", 1}, {"CELLS", ring.cells}, {"GROUP", ring.group_size}, {"HOP", Ring::hop}},
              {golden_cl(), local_cl}),
          .group_size = ring.group_size,
          .items_per_compute_unit = cpu ? 2048 : 2 * gpu_items,
          // Each round reads and writes both rings.
          .amount_per_round = 2 * static_cast<double>(bytes) / static_cast<double>(ring.group_size),
          .answers = std::bind_front(ring_answers, ring)});
}

}  // namespace

std::vector<LoadInfo> select_loads(const std::vector<std::string>& patterns) {
  // Memory is last, because it may take all that is left.
  std::vector<LoadInfo> loads{
      {"fp32",
       "FLOP",
       {.round_to_nearest = true},
       std::bind_front(make_chain_load, ChainType::fp32, "soak_fp32")},
      {"fp64",
       "FLOP",
       {.fp64 = true},
       std::bind_front(make_chain_load, ChainType::fp64, "soak_fp64")},
      {"integer",
       "operations",
       {},
       std::bind_front(make_chain_load, ChainType::integer, "soak_integer")},
      {"local-memory", "B", {}, make_local_load},
      {"memory", "B", {.int64 = true}, make_memory_load},
  };
  const std::set<std::string> wanted = matching(
      patterns, names_of(loads), "load", "they are fp32, fp64, integer, local-memory and memory");
  std::erase_if(loads, [&](const LoadInfo& load) { return !wanted.contains(load.name); });
  return loads;
}

std::size_t group_size_up_to(std::size_t limit, const DeviceInfo& device) {
  return std::bit_floor(
      std::min({limit, device.max_work_group_size, device.max_work_item_sizes.at(0)}));
}

std::uint64_t default_memory_bytes(const DeviceInfo& device) {
  constexpr std::uint64_t gibibyte = 1U << 30U;
  const std::uint64_t all = device.global_memory_bytes;
  if (device.type == DeviceType::cpu || device.shares_host_memory)
    return std::min(all / 8, gibibyte / 2);
  // The driver needs some, and so may a display.
  return all - std::min(std::max(all / 20, gibibyte), all / 2);
}

}  // namespace clproof::soak
