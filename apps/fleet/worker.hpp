#pragma once

namespace clproof {

/// The life of a worker process: it answers the jobs of jobs.hpp, or runs cases for one that does.
void serve_fleet();

}  // namespace clproof
