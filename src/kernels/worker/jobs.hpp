#pragma once

#include "harness/catalogue.hpp"
#include "harness/workers/messages.hpp"

// What a worker process does with a user's kernel. Each `definition` is a KernelRequest's.

namespace clproof::kernels {

// The worker's side of `check`, `bench` and `tune`.
KernelCase build_case(const std::string& definition, TestContext& context);
Measurement measure_kernel(const std::string& definition, TestContext& context,
                           BenchmarkContext& bench);
BuildCandidate build_candidates(const std::string& definition, TestContext& context,
                                const CandidateOptions& options);

/// Runs a kernel once, writes each output to NAME.npy in a folder, and gives their names.
struct ComputeOutputsJob {
  static constexpr const char* name = "compute outputs";
  using Result = std::vector<std::string>;

  DeviceAddress device;
  std::string flags;
  std::uint64_t seed = 0;
  std::string definition;
  std::string folder;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ComputeOutputsJob, device, flags, seed, definition, folder)

void serve_outputs(Server& server);

}  // namespace clproof::kernels
