#pragma once

#include "checks/suite.hpp"

#include <span>

namespace clproof {

class Server;

/// Lets a worker process run cases and plans.
void serve_checks(Server& server, std::span<const SuiteEntry> suites);

}  // namespace clproof
