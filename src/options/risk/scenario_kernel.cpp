#include "options/risk/scenario_kernel.hpp"

#include <clproof/error.hpp>
#include "core/base/integers.hpp"
#include "core/base/lists.hpp"
#include "core/runtime/quirks.hpp"
#include "core/runtime/scratch.hpp"

namespace clproof::options {
namespace {

// These bound the device's memory, however many scenarios there are.
constexpr std::size_t max_batch_spots = 2048;
constexpr std::size_t max_batch_numbers = 16384;
constexpr std::size_t max_partial_bytes = std::size_t{128} << 20U;
// One work-item adds up a launch's slices.
constexpr std::size_t max_slices = 16384;
// In the order of the kernel's `positions`.
constexpr std::size_t numbers_per_position = 9;

}  // namespace

PackedPositions::PackedPositions(const Positions& positions, std::span<const std::size_t> rows,
                                 Model model, std::size_t width)
    : on_forward(positions.options.on_forward) {
  OptionTable paying;
  numbers.reserve(numbers_per_position * round_up(rows.size(), width));
  for (std::size_t next = 0; next < rows.size();) {
    const std::uint32_t group = group_of_record.emplace_back(positions.group[rows[next]]);
    const std::size_t start = numbers.size();
    numbers.resize(start + numbers_per_position * width);
    for (std::size_t lane = 0; lane < width; ++lane) {
      const bool is_padding = next == rows.size() || positions.group[rows[next]] != group;
      const std::size_t row = is_padding ? rows[next - 1] : rows[next++];
      const Option option = option_at(positions.options, row);
      const std::array<double, numbers_per_position> own{option.sign(),
                                                         option.spot,
                                                         option.strike,
                                                         option.time,
                                                         option.rate,
                                                         option.dividend,
                                                         positions.vol[row],
                                                         static_cast<double>(option.style),
                                                         is_padding ? 0 : positions.quantity[row]};
      for (std::size_t index = 0; index < own.size(); ++index)
        numbers[start + index * width + lane] = own[index];
      if (model == Model::dividends) paying.append(option, 0);
    }
  }
  cash = cash_table(paying.options(), paying.size());
  if (cash.numbers.empty()) cash.numbers.resize(2);  // A buffer cannot be empty.
}

ScenarioBatch::ScenarioBatch(const Scenarios& scenarios, std::span<const std::size_t> spot_indexes,
                             Chunk horizon_indexes) {
  for (const std::size_t index : spot_indexes) {
    const double factor = 1 + scenarios.spot_shocks[index];
    shocks.insert(shocks.end(), {factor, std::log(factor)});
  }
  for (std::size_t index = 0; index < horizon_indexes.count; ++index) {
    const Scenario scenario = scenarios[horizon_indexes.first + index];
    later.insert(later.end(), {scenario.vol_shock, scenario.days_ahead / 365});
  }
}

// One launch's positions. A run is the slices of one group.
struct ScenarioKernel::Slices {
  std::vector<cl_uint> starts;
  std::vector<cl_uint> run_starts;
  std::vector<std::uint32_t> group_of_run;
};

ScenarioKernel::ScenarioKernel(const Program& program, const RiskJob& job, const RiskTuning& tuning,
                               const std::shared_ptr<std::mutex>& /*device_mutex*/)
    : queue_(program.context()),
      value_(program, "value_positions"),
      add_(program, "add_slices"),
      job_(job),
      tuning_(tuning) {}

std::size_t ScenarioKernel::tiles_of(const ScenarioBatch& batch) const {
  return divide_up(batch.spots(), tuning_.tile);
}

// Enough slices to fill the device, each short enough for the job to be stopped soon.
ScenarioKernel::Slices ScenarioKernel::next_slices(const PackedPositions& packed, std::size_t first,
                                                   const ScenarioBatch& batch) const {
  const DeviceInfo& device = queue_.context().device().info();
  const std::size_t items =
      device.compute_units * std::size_t{device.type == DeviceType::cpu ? 256U : 4096U};
  const std::size_t bytes = batch.spots() * batch.horizons() * job_.outputs() * sizeof(double);
  const std::size_t count =
      std::min({divide_up(items, tiles_of(batch) * batch.horizons() * tuning_.lanes().team()),
                max_partial_bytes / bytes, max_slices});
  const std::vector<std::uint32_t>& groups = packed.group_of_record;
  const std::size_t longest = std::array{256U, 8U, 1U}.at(static_cast<std::size_t>(job_.model));
  const std::size_t length = std::min(divide_up(groups.size(), count), longest);
  Slices slices;
  std::size_t next = first;
  while (slices.starts.size() < count && next < groups.size()) {
    if (next == first || groups[next] != groups[next - 1]) {
      slices.run_starts.push_back(static_cast<cl_uint>(slices.starts.size()));
      slices.group_of_run.push_back(groups[next]);
    }
    const std::size_t start = slices.starts.emplace_back(next);
    while (next < std::min(start + length, groups.size()) && groups[next] == groups[start]) ++next;
  }
  slices.run_starts.push_back(static_cast<cl_uint>(slices.starts.size()));
  slices.starts.push_back(static_cast<cl_uint>(next));
  return slices;
}

Event ScenarioKernel::launch(Kernel& kernel, std::size_t items, std::size_t group_size) {
  const std::size_t row = divide_up(items, divide_up(items, quirks::small_launch));
  return queue_.launch(kernel, quirks::rows_range(kernel, row, divide_up(items, row), group_size));
}

// Gives them by run, spot, output and horizon. The kernel's arguments for the book are set already.
std::vector<double> ScenarioKernel::total(const Slices& slices, const ScenarioBatch& batch,
                                          DeviceTime& time) {
  const Context& context = queue_.context();
  const auto number = [](std::size_t value) { return static_cast<cl_uint>(value); };
  const std::size_t count = slices.starts.size() - 1;
  const std::size_t runs = slices.group_of_run.size();
  const std::size_t numbers = batch.spots() * batch.horizons() * job_.outputs();
  const std::size_t tile = divide_up(batch.spots(), tiles_of(batch));
  const Stopwatch all;
  at_least(partial_sums_, context, count * numbers * sizeof(double));
  const Buffer<cl_uint> starts(context, slices.starts);
  const Buffer<cl_uint> run_starts(context, slices.run_starts);
  const Buffer<double> shocks(context, batch.shocks);
  const Buffer<double> later(context, batch.later);
  const Buffer<double> totals(context, runs * numbers);
  value_.set_argument(0, number(count));
  value_.set_argument(1, number(batch.spots()));
  value_.set_argument(2, number(tile));
  value_.set_argument(3, number(batch.horizons()));
  value_.set_argument(6, starts);
  value_.set_argument(9, shocks);
  value_.set_argument(10, later);
  value_.set_argument(11, partial_sums_);
  add_.set_arguments(number(runs), number(numbers), run_starts, partial_sums_, totals);
  const Event valued = launch(
      value_, count * divide_up(batch.spots(), tile) * batch.horizons() * tuning_.lanes().team(),
      tuning_.group_size);
  const Event added = launch(add_, runs * numbers, 64);
  std::vector<double> found = queue_.read(totals);
  const double in_kernels = valued.seconds() + added.seconds();
  time += {in_kernels, std::max(all.seconds() - in_kernels, 0.0)};
  return found;
}

DeviceTime ScenarioKernel::add(const Positions& positions, std::span<const std::size_t> rows,
                               const Scenarios& scenarios, ScenarioSums& sums,
                               const Control& control) {
  const PackedPositions packed(positions, rows, job_.model, tuning_.width);
  const Stopwatch uploading;
  const Buffer<double> book(queue_.context(), packed.numbers);
  const Buffer<double> cash(queue_.context(), packed.cash.numbers);
  DeviceTime time{.transfer = uploading.seconds()};
  value_.set_argument(4, cl_int{packed.on_forward ? 1 : 0});
  value_.set_argument(5, static_cast<cl_uint>(packed.cash.count));
  value_.set_argument(7, book);
  value_.set_argument(8, cash);

  const std::vector<std::size_t> order = rising_order(scenarios.spot_shocks);
  const std::size_t horizons = scenarios.size() / order.size();
  const std::size_t outputs = job_.outputs();
  const std::size_t records = packed.group_of_record.size();
  std::uint64_t done = 0;
  const auto add_batch = [&](std::span<const std::size_t> spots, Chunk later) {
    const ScenarioBatch batch(scenarios, spots, later);
    for (std::size_t first = 0; first < records;) {
      if (control.stop.stop_requested()) throw Cancelled();
      const Slices slices = next_slices(packed, first, batch);
      const std::vector<double> totals = total(slices, batch, time);
      for (std::size_t index = 0; index < totals.size(); ++index) {
        const std::size_t line = index / later.count / outputs;
        sums.at(slices.group_of_run[line / spots.size()],
                spots[line % spots.size()] * horizons + later.first + index % later.count,
                index / later.count % outputs) += totals[index];
      }
      done += (slices.starts.back() - first) * spots.size() * later.count;
      first = slices.starts.back();
      if (control.progress)
        control.progress(done / records * rows.size(), scenarios.size() * rows.size());
    }
  };
  for (std::size_t spot = 0; spot < order.size(); spot += max_batch_spots) {
    const auto spots =
        std::span(order).subspan(spot, std::min(max_batch_spots, order.size() - spot));
    const std::size_t step =
        divide_up(horizons, divide_up(horizons * spots.size() * outputs, max_batch_numbers));
    for (std::size_t first = 0; first < horizons; first += step)
      add_batch(spots, {first, std::min(step, horizons - first)});
  }
  return time;
}

}  // namespace clproof::options
