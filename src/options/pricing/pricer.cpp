#include <clproof/pricing.hpp>

#include <clproof/error.hpp>
#include "core/base/integers.hpp"
#include "core/runtime/busiest.hpp"
#include "core/runtime/features.hpp"
#include "core/runtime/pinned.hpp"
#include "harness/measure/self_test.hpp"
#include "options/pricing/column_kernel.hpp"
#include "options/pricing/option.hpp"
#include "options/pricing/self_test.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

namespace clproof {

using namespace options;

namespace {

// Enough for a fast GPU's launch to outlast its overhead, and within a small one's memory.
std::uint64_t largest_chunk(const DeviceInfo& device, Pricer::Job job) {
  constexpr std::uint64_t max_bytes_per_row = 20 * sizeof(double);
  // An American launch must also end soon enough for a job to be stopped.
  const std::uint64_t rows =
      kind_of(job).american() ? device.compute_units * std::uint64_t{8192} : 1U << 23U;
  return std::min({rows, device.max_buffer_bytes / sizeof(double),
                   device.global_memory_bytes / 4 / max_bytes_per_row});
}

// The kernels only tell valid from invalid; naming the cause is rare work, so the host does it.
void name_causes(const Options& options, const Column<double>& vol, std::span<Status> statuses) {
  const std::string_view bytes(reinterpret_cast<const char*>(statuses.data()), statuses.size());
  constexpr auto invalid = static_cast<char>(Status::out_of_range);
  for (auto row = bytes.find(invalid); row != std::string::npos;
       row = bytes.find(invalid, row + 1)) {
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
  DeviceTime run(const Columns& columns, const Control& control);
  bool is_pinned(const std::byte* address) const;

  std::mutex mutex;
  BuildOptions options;
  std::vector<Context> contexts;
  std::map<Job, std::vector<Built>> jobs;
  std::vector<std::string> workarounds;
  std::vector<std::pair<std::weak_ptr<std::byte>, std::size_t>> pinned_arrays;
};

bool Pricer::State::is_pinned(const std::byte* address) const {
  return std::any_of(pinned_arrays.begin(), pinned_arrays.end(), [&](const auto& array) {
    const std::shared_ptr<const std::byte> start = array.first.lock();
    return start && !std::less()(address, start.get()) &&
           std::less()(address, start.get() + array.second);
  });
}

std::vector<Pricer::State::Built>& Pricer::State::build(Job job) {
  if (jobs.contains(job)) return jobs[job];
  std::vector<Built> all;
  for (const Context& context : contexts) {
    const DeviceInfo& device = context.device().info();
    const PricingTuning usual = pricing_tuning(device, job, options.tuning_directory);
    const auto tuning_with = [&](const quirks::Workaround& workaround) {
      return workaround.scalar ? PricingTuning{1, usual.group_size, usual.in_place} : usual;
    };
    const SelfTest test{
        workload_name(job),
        [&](const auto& workaround) { return pricing_source(job, tuning_with(workaround)); },
        [&](const Program& program, const auto& workaround) {
          return test_pricing(program, job, tuning_with(workaround));
        }};
    const TestedProgram tested = build_tested(context, test, options);
    if (!tested.notice.empty()) workarounds.push_back(tested.notice);
    Built built{tested.program, {}};
    const auto turn = std::make_shared<std::mutex>();
    for (int queue = device.shares_host_memory ? 1 : 2; queue > 0; --queue) {
      built.queues.emplace_back(built.program, job, tuning_with(tested.workaround), turn);
    }
    all.push_back(std::move(built));
  }
  return jobs[job] = std::move(all);
}

DeviceTime Pricer::State::run(const Columns& columns, const Control& control) {
  const std::scoped_lock lock(mutex);
  std::vector<Built>& all = build(columns.job);
  std::vector<DeviceTime> times(all.size());
  std::vector<Worker> workers;
  for (std::size_t device = 0; device < all.size(); ++device) {
    const std::uint64_t largest = largest_chunk(contexts[device].device().info(), columns.job);
    const auto pinned = [this, device](const std::byte* at) {
      return device == 0 && is_pinned(at);
    };
    const bool optional = contexts[device].device().info().name != contexts[0].device().info().name;
    // The last chunk's download overlaps no upload, so it should be small.
    const std::uint64_t smallest = all[device].queues.size() > 1 ? divide_up(largest, 16) : largest;
    for (ColumnKernel& queue : all[device].queues) {
      const auto compute = [&, device, pinned](Chunk chunk, const std::stop_token& /*stop*/) {
        return
            [&total = times[device], time = queue.run(columns, chunk, pinned)] { total += time; };
      };
      workers.push_back(
          {optional ? divide_up(largest, 128) : smallest, largest, compute, optional});
    }
  }
  run_chunks(columns.rows, workers, control);
  return busiest(times);
}

Pricer::Pricer(const std::vector<Device>& devices, BuildOptions options)
    : state_(std::make_unique<State>()) {
  if (devices.empty()) throw InputError("pricing needs at min_price one device");
  state_->options = std::move(options);
  for (const Device& device : devices) {
    require_fp64(device.info(), "pricing needs it, so choose another device");
    state_->contexts.emplace_back(device);
  }
}

Pricer::Pricer(Pricer&& other) noexcept = default;
Pricer& Pricer::operator=(Pricer&& other) noexcept = default;
Pricer::~Pricer() = default;

std::shared_ptr<double[]> Pricer::pinned_array(std::size_t size) {
  if (size > PTRDIFF_MAX / sizeof(double)) throw std::bad_alloc();
  const std::scoped_lock lock(state_->mutex);
  const auto bytes = pin_memory(Queue(state_->contexts.front()), size * sizeof(double));
  std::erase_if(state_->pinned_arrays, [](const auto& array) { return array.first.expired(); });
  state_->pinned_arrays.emplace_back(bytes, size * sizeof(double));
  return {bytes, reinterpret_cast<double*>(bytes.get())};
}

Program Pricer::prepare(Job job) {
  const std::scoped_lock lock(state_->mutex);
  return state_->build(job).front().program;
}

std::vector<std::string> Pricer::workarounds() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->workarounds;
}

DeviceTime Pricer::price(const Options& options, const Column<double>& vol,
                         const Valuation& results, const Control& control) {
  const DeviceTime time = state_->run(columns_of(options, vol, results), control);
  name_causes(options, vol, results.status);
  return time;
}

DeviceTime Pricer::implied_vol(const Options& options, const Column<double>& quote,
                               const ImpliedVols& results, const Control& control) {
  const DeviceTime time = state_->run(columns_of(options, quote, results), control);
  name_causes(options, 0.0, results.status);
  return time;
}

}  // namespace clproof
