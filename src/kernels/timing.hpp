#pragma once

#include "harness/bench/runner.hpp"
#include "kernels/request.hpp"

#include <string>
#include <vector>

// Kernel files as benchmarks of `clproof bench`.

namespace clproof {

class Server;

/// Verifies and times each in a worker process, whose command must call `serve_kernel_timing`. The
/// unit is FLOP or B if the file counts either, and otherwise runs.
std::vector<Measurement> measure_kernels(const std::vector<ChosenKernel>& kernels,
                                         const Device& device,
                                         const std::vector<std::string>& command,
                                         const std::string& flags, double timeout);

void serve_kernel_timing(Server& server);

}  // namespace clproof
