#pragma once

#include "harness/catalogue.hpp"

#include <memory>
#include <vector>

namespace clproof::driver {

Catalogue catalogue();

// The suites that are not tables of built-ins. builtins/call.hpp has those.
std::unique_ptr<Suite> make_api_suite();
std::unique_ptr<Suite> make_generated_suite();
std::unique_ptr<Suite> make_half_suite();
std::unique_ptr<Suite> make_image_suite();
std::unique_ptr<Suite> make_printf_suite();
std::unique_ptr<Suite> make_language_suite();

/// For a failure of any case of those suites, or of the built-ins.
Rule rule_broken_by(const CaseResult& failure);
std::unique_ptr<Suite> make_program_suite();

// The benchmarks of a device's own limits, against which the workloads are measured.
std::vector<Benchmark> memory_benchmarks();
std::vector<Benchmark> arithmetic_benchmarks();
std::vector<Benchmark> link_benchmarks();
std::vector<Benchmark> half_benchmarks();

}  // namespace clproof::driver
