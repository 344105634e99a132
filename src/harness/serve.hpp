#pragma once

#include "harness/catalogue.hpp"

// The worker process's side of `check`, `bench` and `tune`.

namespace clproof {

/// Adds the handlers for all that is in the catalogue, which must outlive the server.
void serve(Server& server, const Catalogue& catalogue);

// The parts of `serve`.
void serve_checks(Server& server, const Catalogue& catalogue);
void serve_benchmarks(Server& server, const Catalogue& catalogue);
void serve_tuning(Server& server, const Catalogue& catalogue);

/// It passes phases, stages and progress on to the parent.
TestContext::Watcher watcher_for(Server& server);

}  // namespace clproof
