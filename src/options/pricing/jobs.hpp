#pragma once

#include <clproof/pricing.hpp>
#include "harness/measure/tuning.hpp"

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

namespace clproof::options {

using Job = Pricer::Job;

/// What one of the pricer's programs does.
struct JobKind {
  Job job;
  /// The name of its benchmark and tuning.
  std::string_view name;
  /// The job that does the same for European options alone.
  Job european;

  constexpr bool american() const { return job != european; }
  constexpr bool with_greeks() const { return european == Job::greeks; }
  constexpr bool solves() const { return european == Job::implied_vol; }
};

/// The jobs, in the order of Pricer::Job.
inline constexpr std::array<JobKind, 6> pricing_jobs{{
    {Job::price, "pricing/price", Job::price},
    {Job::greeks, "pricing/greeks", Job::greeks},
    {Job::implied_vol, "pricing/implied-vol", Job::implied_vol},
    {Job::american_price, "pricing/american-price", Job::price},
    {Job::american_greeks, "pricing/american-greeks", Job::greeks},
    {Job::american_vol, "pricing/american-vol", Job::implied_vol},
}};

constexpr const JobKind& kind_of(Job job) { return pricing_jobs.at(static_cast<std::size_t>(job)); }

inline std::string workload_name(Job job) { return std::string(kind_of(job).name); }

/// The job that does the same as a European one, for books of any style.
constexpr Job american_job(Job european) {
  return pricing_jobs.at(static_cast<std::size_t>(european) + pricing_jobs.size() / 2).job;
}

struct PricingTuning {
  std::size_t width = 1;
  std::size_t group_size = 1;
  /// Whether kernels work on the caller's arrays. This follows from the device.
  bool in_place = false;
};

std::vector<Knob<PricingTuning>> pricing_knobs(Job job);

/// The device's default, or what is stored in `directory`.
PricingTuning pricing_tuning(const DeviceInfo& device, Job job,
                             const std::filesystem::path& directory = {});

std::string pricing_source(Job job, const PricingTuning& tuning);

/// OpenCL C tables for boundary.cl: the times at which an exercise boundary is solved, and the
/// points of the integrals over it, each with the weights that interpolate the boundary there.
const std::string& collocation_tables();

}  // namespace clproof::options
