#pragma once

namespace clproof::fleet {

/// Makes this process a worker: a rank's own, which answers the jobs of jobs.hpp, or one that
/// such a worker starts to run cases or benchmarks.
void run_worker();

}  // namespace clproof::fleet
