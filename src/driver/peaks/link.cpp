#include <clproof/fill.hpp>
#include <clproof/queue.hpp>
#include <clproof/timing.hpp>
#include "core/runtime/staged_transfer.hpp"
#include "driver/catalogue.hpp"

#include <algorithm>

namespace clproof::driver {
namespace {

// The driver's own transfers, from pinned or from ordinary memory.
Trial link_trial(const BenchmarkContext& bench, bool to_device, bool pinned) {
  const std::size_t words = std::min(bench.scaled(1U << 25U), uncached_bytes(bench) / 8);
  const auto data = std::make_shared<std::vector<cl_ulong>>(
      random_values<cl_ulong>(std::max<std::size_t>(words, 1), 1, ~cl_ulong{0}, 2));
  const std::size_t bytes = data->size() * sizeof(cl_ulong);
  Queue queue(bench.context);
  const std::shared_ptr<void> memory =
      pinned ? std::shared_ptr<void>(pin_memory(queue, bytes))
             : std::shared_ptr<void>(std::make_unique<cl_ulong[]>(data->size()));
  const std::span host(static_cast<cl_ulong*>(memory.get()), data->size());
  const std::vector<cl_ulong> zeros(data->size());
  std::copy_n((to_device ? *data : zeros).begin(), host.size(), host.begin());
  const Buffer<cl_ulong> buffer(bench.context, to_device ? zeros : *data);

  const auto run = [=, keep = memory]() mutable {
    const Stopwatch stopwatch;
    (to_device ? queue.write(buffer, host) : queue.read(buffer, host)).wait();
    return stopwatch.seconds();
  };
  const auto verify = [=, keep = memory]() mutable {
    return Verdict::of(to_device ? queue.read(buffer) == *data
                                 : std::equal(host.begin(), host.end(), data->begin()),
                       "the data changed on the way");
  };
  return {static_cast<double>(bytes), run, verify};
}

// The time from enqueueing a kernel that does next to nothing, to knowing that it is done.
Trial prepare_latency(BenchmarkContext& bench) {
  Kernel kernel(
      Program(bench.context, "kernel void count(global uint* total) { ++*total; }", bench.build),
      "count");
  const Buffer<cl_uint> total(bench.context, std::vector<cl_uint>{0});
  kernel.set_arguments(total);
  const auto launches = std::make_shared<cl_uint>(0);
  Queue queue(bench.context);
  const auto run = [=]() mutable {
    const Stopwatch stopwatch;
    queue.launch(kernel, {{1}, {1}}).wait();
    ++*launches;
    return stopwatch.seconds();
  };
  const auto verify = [=]() mutable {
    return Verdict::of(queue.read(total)[0] == *launches, "not every launch ran once");
  };
  return {1, run, verify};
}

}  // namespace

std::vector<Benchmark> link_benchmarks() {
  const auto link = [](const char* name, bool to_device, bool pinned) {
    return Benchmark{name, "B", Requirements{.link = true},
                     [=](BenchmarkContext& bench) { return link_trial(bench, to_device, pinned); }};
  };
  return {link("link/to-device", true, true),
          link("link/from-device", false, true),
          link("link/to-device-ordinary", true, false),
          link("link/from-device-ordinary", false, false),
          {"launch/latency", "launches", Requirements{}, prepare_latency}};
}

}  // namespace clproof::driver
