#pragma once

#include <clproof/pricing.hpp>

#include <array>
#include <cstddef>
#include <string_view>

namespace clproof {

/// What one of the pricer's programs does.
struct JobKind {
  Pricer::Job job;
  /// Of its benchmark and tuning.
  std::string_view name;
  /// The job that does the same for European options alone.
  Pricer::Job european;

  constexpr bool american() const { return job != european; }
  constexpr bool with_greeks() const { return european == Pricer::Job::greeks; }
  constexpr bool solves() const { return european == Pricer::Job::implied_vol; }
};

/// In the order of Pricer::Job.
inline constexpr std::array<JobKind, 6> pricing_jobs{{
    {Pricer::Job::price, "pricing/price", Pricer::Job::price},
    {Pricer::Job::greeks, "pricing/greeks", Pricer::Job::greeks},
    {Pricer::Job::implied_vol, "pricing/implied-vol", Pricer::Job::implied_vol},
    {Pricer::Job::american_price, "pricing/american-price", Pricer::Job::price},
    {Pricer::Job::american_greeks, "pricing/american-greeks", Pricer::Job::greeks},
    {Pricer::Job::american_vol, "pricing/american-vol", Pricer::Job::implied_vol},
}};

constexpr const JobKind& kind_of(Pricer::Job job) {
  return pricing_jobs.at(static_cast<std::size_t>(job));
}

/// The job that does the same as a European one, for books of any style.
constexpr Pricer::Job american_job(Pricer::Job european) {
  return pricing_jobs.at(static_cast<std::size_t>(european) + pricing_jobs.size() / 2).job;
}

}  // namespace clproof
