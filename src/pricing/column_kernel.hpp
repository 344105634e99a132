#pragma once

#include <clproof/queue.hpp>
#include <clproof/scheduler.hpp>
#include <clproof/timing.hpp>
#include "pricing/kernel_source.hpp"

#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

namespace clproof {

/// The host arrays of one call, in the order of the kernel's arguments (see columns.cl).
struct Columns {
  struct Input {
    std::span<const std::byte> bytes;  ///< Empty for a scalar.
    double scalar = 0;
  };

  std::size_t rows = 0;
  bool on_forward = false;
  std::vector<Input> inputs;
  std::vector<std::span<std::byte>> outputs;  ///< Empty where not wanted.
};

/// Runs one of the pricing kernels over chunks of host columns, on one queue.
class ColumnKernel {
 public:
  /// Queues of one device share `device_turn`, so that their kernels' times do not overlap.
  ColumnKernel(const Program& program, Pricer::Job job, const PricingTuning& tuning,
               std::shared_ptr<std::mutex> device_turn);

  DeviceTime run(const Columns& columns, Chunk chunk);

 private:
  const Buffer<std::byte>& scratch(std::size_t slot, std::size_t bytes);

  Queue queue_;
  Kernel kernel_;
  PricingTuning tuning_;
  std::shared_ptr<std::mutex> device_turn_;
  std::vector<Buffer<std::byte>> scratch_;
};

}  // namespace clproof
