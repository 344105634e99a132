#include <clproof/fill.hpp>
#include <clproof/queue.hpp>
#include "core/runtime/quirks.hpp"
#include "core/runtime/specialise.hpp"
#include "driver/catalogue.hpp"
#include "memory.cl.hpp"

#include <fmt/core.h>

namespace clproof::driver {
namespace {

struct Streaming {
  Streaming(const BenchmarkContext& bench, std::size_t words)
      : queue(bench.context), width(bench.device().type == DeviceType::cpu ? 16 : 4) {
    // Rows of a little under a power of two keep the streams off the same lines of cache.
    constexpr std::size_t row_words = std::size_t{31} * 256 * 16 * 16;
    data.resize(std::max(words / row_words, std::size_t{1}) * row_words);
    // Words come in pairs of a random one and its complement, so each pair adds up to -1.
    for (std::size_t index = 0; index < data.size(); index += 2) {
      data[index] = static_cast<cl_uint>(random_bits(1, index));
      data[index + 1] = ~data[index];
    }
    buffer = Buffer<cl_uint>(bench.context, data);
  }

  std::function<double()> launcher(Kernel kernel, std::size_t streams) {
    const std::size_t row = std::size_t{31} * 256;
    const Range range = quirks::rows_range(kernel, row, data.size() / width / streams / row, 256);
    return [this, kernel, range]() mutable { return queue.launch(kernel, range).seconds(); };
  }

  Program program(const BenchmarkContext& bench, std::size_t streams) const {
    return {bench.context, specialise(false, {{"WIDTH", width}, {"STREAMS", streams}}, {memory_cl}),
            bench.build};
  }

  double bytes() const { return static_cast<double>(data.size() * sizeof(cl_uint)); }

  Queue queue;
  std::size_t width;
  std::vector<cl_uint> data;
  Buffer<cl_uint> buffer;
};

Trial prepare_read(BenchmarkContext& bench) {
  const auto memory = std::make_shared<Streaming>(bench, uncached_bytes(bench) / sizeof(cl_uint));
  const Buffer<cl_uint> mismatches(bench.context, std::vector<cl_uint>{0});
  std::vector<Trial> trials;
  for (const std::size_t streams : {2, 4, 8, 16}) {
    Kernel kernel(memory->program(bench, streams), "read");
    const cl_uint sum = cl_uint{0} - static_cast<cl_uint>(streams * memory->width / 2);
    kernel.set_arguments(memory->buffer, mismatches, sum);
    const auto run = memory->launcher(kernel, streams);
    const auto verify = [=]() mutable {
      if (const cl_uint count = memory->queue.read(mismatches)[0]; count > 0) {
        return Verdict::of(false, fmt::format("{} work-items read wrong data", count));
      }
      // No mismatches could also mean that nothing ran, so a wrong sum makes every work-item report
      // one.
      kernel.set_argument(2, sum + 1);
      run();
      const cl_uint ran = memory->queue.read(mismatches)[0];
      kernel.set_argument(2, sum);  // More runs may follow.
      memory->queue.write(mismatches, std::vector<cl_uint>{0});
      return Verdict::of(ran == memory->data.size() / memory->width / streams,
                         "not every work-item ran");
    };
    trials.push_back({memory->bytes(), run, verify});
  }
  return quickest_of(trials);
}

Trial prepare_copy(BenchmarkContext& bench) {
  const auto memory =
      std::make_shared<Streaming>(bench, uncached_bytes(bench) / 2 / sizeof(cl_uint));
  const Buffer<cl_uint> out(bench.context, memory->data.size());
  const auto verify = [memory, out]() {
    return Verdict::of(memory->queue.read(out) == memory->data, "the copy differs from its source");
  };
  std::vector<Trial> trials;
  for (const std::size_t streams : {1, 2, 4, 8}) {
    Kernel kernel(memory->program(bench, streams), "copy");
    kernel.set_arguments(memory->buffer, out);
    trials.push_back({2 * memory->bytes(), memory->launcher(kernel, streams), verify});
  }
  Trial quickest = quickest_of(trials);
  memory->queue.write(out, std::vector<cl_uint>(out.size()));  // The others have filled it.
  return quickest;
}

}  // namespace

std::vector<Benchmark> memory_benchmarks() {
  return {{"memory/read", "B", Requirements{}, prepare_read},
          {"memory/copy", "B", Requirements{}, prepare_copy}};
}

}  // namespace clproof::driver
