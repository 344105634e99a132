#pragma once

#include <string>
#include <vector>

namespace clproof::kernels {

/// The words that start a worker process from the C++ library or the Python package, which each
/// come with the clproof program. Throws UnavailableError if that is missing.
std::vector<std::string> installed_worker_command();

}  // namespace clproof::kernels
