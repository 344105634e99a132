#pragma once

#include "harness/check/suite.hpp"

#include <nlohmann/json.hpp>

#include <span>

namespace clproof {

class Server;

/// Makes a case that no suite has from its definition.
using BuildDefinedCase = RunCase (*)(const nlohmann::json& definition, TestContext& context);

/// Lets a worker process run cases and plans.
void serve_checks(Server& server, std::span<const SuiteEntry> suites,
                  BuildDefinedCase build_defined = nullptr);

/// It passes phases, stages and progress on to the parent.
TestContext::Watcher watcher_for(Server& server);

}  // namespace clproof
