#include <clproof/pricing.hpp>

#include <clproof/error.hpp>
#include "pricing/column_kernel.hpp"
#include "pricing/option.hpp"
#include "runtime/busiest.hpp"
#include "runtime/specialise.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

namespace clproof {
namespace {

// Enough for a fast GPU's launch to outlast its overhead, and within a small one's memory.
std::uint64_t largest_chunk(const DeviceInfo& device) {
  constexpr std::uint64_t most_bytes_a_row = 20 * sizeof(double);
  return std::min({std::uint64_t{1} << 22U, device.max_buffer_bytes / sizeof(double),
                   device.global_memory_bytes / 4 / most_bytes_a_row});
}

// Gathers a call's arrays, and checks that they are equally long.
class ColumnGatherer {
 public:
  ColumnGatherer(const Options& options, const Column<double>& last, std::span<Status> status) {
    columns_.on_forward = options.on_forward;
    input(options.type);
    for (const auto* column :
         {&options.spot, &options.strike, &options.time, &options.rate, &options.dividend, &last}) {
      input(*column);
    }
    output(status);
  }

  template <class T>
  void output(std::span<T> values) {
    if (!values.empty()) require_rows(values.size());
    wanted_ |= !values.empty();
    columns_.outputs.push_back(std::as_writable_bytes(values));
  }

  const Columns& columns() const {
    if (columns_.rows > 0 && !wanted_) throw InputError("there is no array to put results in");
    return columns_;
  }

 private:
  template <class T>
  void input(const Column<T>& column) {
    if (!column.is_scalar()) require_rows(column.values().size());
    columns_.inputs.push_back(
        {std::as_bytes(column.values()), column.is_scalar() ? static_cast<double>(column[0]) : 0});
  }

  void require_rows(std::size_t rows) {
    if (sized_ && rows != columns_.rows) {
      throw InputError(
          fmt::format("arrays must be equally long, but have {} and {} rows", columns_.rows, rows));
    }
    columns_.rows = rows;
    sized_ = true;
  }

  Columns columns_;
  bool sized_ = false;
  bool wanted_ = false;
};

// The kernels only tell valid from invalid; naming the cause is rare work, so the host does it.
void name_causes(const Options& options, const Column<double>& vol, std::span<Status> statuses) {
  for (std::size_t row = 0; row < statuses.size(); ++row) {
    if (statuses[row] != Status::out_of_range) continue;
    const Status cause = diagnose(option_at(options, row), vol[row]);
    if (cause != Status::ok) statuses[row] = cause;
  }
}

}  // namespace

struct Pricer::State {
  struct Built {
    Program program;
    std::vector<ColumnKernel> queues;
  };

  std::vector<Built>& build(Job job);
  DeviceTime run(Job job, const Columns& columns, const Control& control);

  std::mutex mutex;
  BuildOptions options;
  std::vector<Context> contexts;
  std::map<Job, std::vector<Built>> jobs;
};

std::vector<Pricer::State::Built>& Pricer::State::build(Job job) {
  if (jobs.contains(job)) return jobs[job];
  std::vector<Built> all;
  for (const Context& context : contexts) {
    const DeviceInfo& device = context.device().info();
    const PricingTuning tuning = default_pricing_tuning(device);
    Built built{Program(context, pricing_source(job, tuning), options), {}};
    const auto turn = std::make_shared<std::mutex>();
    for (int queue = device.shares_host_memory ? 1 : 2; queue > 0; --queue) {
      built.queues.emplace_back(built.program, job, tuning, turn);
    }
    all.push_back(std::move(built));
  }
  return jobs[job] = std::move(all);
}

DeviceTime Pricer::State::run(Job job, const Columns& columns, const Control& control) {
  const std::scoped_lock lock(mutex);
  std::vector<Built>& all = build(job);
  std::vector<DeviceTime> times(all.size());
  std::vector<Worker> workers;
  for (std::size_t device = 0; device < all.size(); ++device) {
    const std::uint64_t largest = largest_chunk(contexts[device].device().info());
    for (ColumnKernel& queue : all[device].queues) {
      workers.push_back({largest, largest, [&, device](Chunk chunk, const std::stop_token&) {
                           return [&total = times[device], time = queue.run(columns, chunk)] {
                             total += time;
                           };
                         }});
    }
  }
  run_chunks(columns.rows, workers, control);
  return busiest(times);
}

Pricer::Pricer(const std::vector<Device>& devices, BuildOptions options)
    : state_(std::make_unique<State>()) {
  if (devices.empty()) throw InputError("pricing needs at least one device");
  state_->options = std::move(options);
  for (const Device& device : devices) {
    require_fp64(device.info(), "pricing needs it, so choose another device");
    state_->contexts.emplace_back(device);
  }
}

Pricer::Pricer(Pricer&& other) noexcept = default;
Pricer& Pricer::operator=(Pricer&& other) noexcept = default;
Pricer::~Pricer() = default;

Program Pricer::prepare(Job job) {
  const std::scoped_lock lock(state_->mutex);
  return state_->build(job).front().program;
}

DeviceTime Pricer::price(const Options& options, const Column<double>& vol,
                         const Valuation& results, const Control& control) {
  ColumnGatherer gatherer(options, vol, results.status);
  for (const std::span<double> prices : {results.price, results.call, results.put}) {
    gatherer.output(prices);
  }
  const bool with_greeks = std::any_of(greeks.begin(), greeks.end(), [&](const Greek& greek) {
    return !(results.*greek.results).empty();
  });
  if (with_greeks) {
    for (const Greek& greek : greeks) gatherer.output(results.*greek.results);
  }
  const DeviceTime time =
      state_->run(with_greeks ? Job::greeks : Job::price, gatherer.columns(), control);
  name_causes(options, vol, results.status);
  return time;
}

DeviceTime Pricer::implied_vol(const Options& options, const Column<double>& quote,
                               const ImpliedVols& results, const Control& control) {
  ColumnGatherer gatherer(options, quote, results.status);
  gatherer.output(results.vol);
  const DeviceTime time = state_->run(Job::implied_vol, gatherer.columns(), control);
  name_causes(options, 0.0, results.status);
  return time;
}

}  // namespace clproof
