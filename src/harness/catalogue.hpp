#pragma once

#include "harness/bench/benchmark.hpp"
#include "harness/check/suite.hpp"
#include "harness/tune/candidate.hpp"
#include "harness/tune/tunable.hpp"

#include <string>
#include <vector>

namespace clproof {

class Server;

/// What `check` can do with a user's own kernel, in a worker process.
struct KernelCase {
  /// It builds the plain program too, which `run` then uses.
  std::function<Sanitization()> sanitize;
  RunCase run;
  CompareBuilds compare;
};

/// How a worker runs a user's own kernel. No catalogue can list those, so the case, benchmark or
/// tunable carries a `definition`, which only these functions read.
struct UserKernels {
  KernelCase (*build_case)(const std::string& definition, TestContext&) = nullptr;
  Measurement (*measure)(const std::string& definition, TestContext&, BenchmarkContext&) = nullptr;
  BuildCandidate (*tune)(const std::string& definition, TestContext&,
                         const CandidateOptions&) = nullptr;
};

/// What a product offers to `check`, `bench` and `tune`. Each product has a function that returns
/// one, and report/products.cpp adds them up.
struct Catalogue {
  Catalogue& operator+=(const Catalogue& other);
  /// The workloads that can be tuned, with their defaults for this device.
  std::vector<Tunable> tunables_for(const DeviceInfo& device) const;

  std::vector<SuiteEntry> suites;
  std::vector<Benchmark> benchmarks;
  std::vector<std::vector<Tunable> (*)(const DeviceInfo&)> tunables;
  /// Each adds the handlers of the product's own jobs to a worker process.
  std::vector<void (*)(Server&)> services;
  UserKernels user_kernels;
};

/// Adds the handlers for all that is in the catalogue, which must outlive the server.
void serve(Server& server, const Catalogue& catalogue);

// The parts of `serve`.
void serve_checks(Server& server, const Catalogue& catalogue);
void serve_benchmarks(Server& server, const Catalogue& catalogue);
void serve_tuning(Server& server, const Catalogue& catalogue);

/// It passes phases, stages and progress on to the parent.
TestContext::Watcher watcher_for(Server& server);

}  // namespace clproof
