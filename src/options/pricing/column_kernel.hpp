#pragma once

#include <clproof/queue.hpp>
#include <clproof/scheduler.hpp>
#include <clproof/timing.hpp>
#include "core/runtime/staged_transfer.hpp"
#include "options/pricing/columns.hpp"
#include "options/pricing/kernel_source.hpp"

#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

namespace clproof::options {

/// Runs one of the pricing kernels over chunks of host columns, on one queue.
class ColumnKernel {
 public:
  using PinnedTest = std::function<bool(const std::byte*)>;

  /// Queues of one device share `upload_mutex`: one uploads while another computes and downloads.
  ColumnKernel(const Program& program, Pricer::Job job, const PricingTuning& tuning,
               std::shared_ptr<std::mutex> upload_mutex = std::make_shared<std::mutex>());

  DeviceTime run(const Columns& columns, Chunk chunk, const PinnedTest& is_pinned);

  // The steps of `run`, for timing the kernel alone. Those that take time give it in seconds.
  void bind(const Columns& columns, Chunk chunk, const PinnedTest& is_pinned);
  double upload() { return transfer_.write(inputs_); }
  Event launch();
  double download() { return transfer_.read(outputs_); }

 private:
  DeviceTime run_bound();
  void unbind();
  const Buffer<std::byte>& scratch(std::size_t slot, std::size_t bytes);

  Queue queue_;
  StagedTransfer transfer_;
  Kernel kernel_;
  PricingTuning tuning_;
  std::shared_ptr<std::mutex> upload_mutex_;
  std::vector<Buffer<std::byte>> scratch_;
  std::vector<TransferRegion> inputs_;
  std::vector<TransferRegion> outputs_;
  std::size_t rows_ = 0;
};

}  // namespace clproof::options
