#include "pricing/verify.hpp"

#include "pricing/bounds.hpp"
#include "pricing/reference.hpp"
#include "runtime/pipeline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

namespace clproof {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();

std::string describe(const Option& option, std::string_view last_name, double last) {
  return fmt::format("{} (spot {}, strike {}, time {}, rate {}, dividend {}, {} {})",
                     option.type == OptionType::put ? "put" : "call", option.spot, option.strike,
                     option.time, option.rate, option.dividend, last_name, last);
}

double error_ratio(const BoundedValue& expected, double actual) {
  if (std::isinf(expected.bound) || actual == static_cast<double>(expected.value)) return 0;
  return static_cast<double>(std::abs(actual - expected.value) / expected.bound);
}

Verdict verify_rows(std::size_t rows, const std::function<void(std::size_t, Verdict&)>& verify) {
  Verdict total;
  run_on_host(rows, 4096, [&](Chunk chunk) {
    Verdict part;
    for (part.item = chunk.first; part.item < chunk.first + chunk.count; ++part.item) {
      verify(part.item, part);
    }
    return [&total, part] { total += part; };
  });
  return total;
}

void verify_valuation_row(const Option& option, double vol, const Valuation& results,
                          std::size_t row, Verdict& verdict) {
  const Status status = diagnose(option, vol);
  const auto judge = [&](std::string_view name, const Option& judged, const BoundedValue& expected,
                         double actual) {
    double ratio = error_ratio(expected, actual);
    if (name == "price" && actual < 0) ratio = unbounded;
    if (std::isnan(actual) || status != Status::ok) {
      ratio = std::isnan(actual) == (status != Status::ok) ? 0 : unbounded;
    }
    verdict.add(ratio, [&] {
      return fmt::format("the {} of {} is {}, and should be {}", name, describe(judged, "vol", vol),
                         actual, status == Status::ok ? static_cast<double>(expected.value) : NAN);
    });
  };
  const auto reference = [&](const Option& judged) {
    return status == Status::ok ? reference_valuation(judged, vol) : ReferenceValuation{};
  };

  const ReferenceValuation own = reference(option);
  if (!results.price.empty()) judge("price", option, own.price, results.price[row]);
  for (const OptionType type : {OptionType::call, OptionType::put}) {
    const std::span<double> prices = type == OptionType::call ? results.call : results.put;
    if (prices.empty()) continue;
    Option typed = option;
    typed.type = type;
    judge("price", typed, type == option.type ? own.price : reference(typed).price, prices[row]);
  }
  for (std::size_t index = 0; index < greeks.size(); ++index) {
    const std::span<double> values = results.*greeks[index].results;
    if (!values.empty()) judge(greeks[index].name, option, own.derivatives[index], values[row]);
  }
  if (!results.status.empty() && results.status[row] != status) {
    verdict.add(unbounded, [&] {
      return fmt::format("the status of {} should be {}", describe(option, "vol", vol),
                         name_of(status));
    });
  }
}

long double vol_bound(const ReferenceValuation& at_vol, long double vol) {
  return bounds::relative_vol * vol + at_vol.price.bound / at_vol.vega;
}

// Whether `status` truly explains the lack of a vol. Within rounding of a bound, either side does.
bool explains(Status status, const Option& option, double quote) {
  if (const Status cause = diagnose(option, 0); cause != Status::ok) return status == cause;
  if (option.time == 0) return status == Status::expired;
  if (std::isnan(quote)) return status == Status::no_quote;
  const BoundedValue floor = reference_valuation(option, 0).price;
  const long double ceiling = reference_valuation(option, 1e300L).price.value;
  if (status == Status::below_intrinsic) return quote < floor.value;
  if (status == Status::above_upper_bound) return quote > ceiling;
  if (status != Status::undetermined) return false;
  if (quote < floor.value - 2 * floor.bound || quote > ceiling + 2 * floor.bound) return false;
  if (quote <= floor.value || quote >= ceiling) return true;
  if (quote < bounds::smallest_relative_price * option.spot) return true;
  const long double vol = reference_vol(option, quote);
  return vol_bound(reference_valuation(option, vol), vol) >= bounds::largest_vol_error;
}

// The vol that gives a quote, from a guess near it. The bound is NaN if no vol may be given.
BoundedValue vol_near(const Option& option, double quote, double guess) {
  const ReferenceValuation at_guess = reference_valuation(option, guess);
  long double bound = vol_bound(at_guess, guess);
  const bool relative = guess * std::sqrt(option.time) >= 0.98 * bounds::smallest_relative_spread;
  if (bound >= bounds::largest_vol_error && relative) {
    // No vol is owed here, but one that is given must be as good as any other.
    bound =
        std::min(bound, bounds::relative_vol * guess + bounds::relative * quote / at_guess.vega);
  }
  if (!(bound < 2 * bounds::largest_vol_error)) return {NAN, NAN};
  // The bound is far below the curvature's scale, so one Newton step is enough.
  return {guess + (quote - at_guess.price.value) / at_guess.vega, bound};
}

void verify_vol(const Option& option, double quote, double vol, Status status, Verdict& verdict) {
  double ratio = unbounded;
  if (status != Status::ok) {
    if (std::isnan(vol) && status <= Status::undetermined && explains(status, option, quote)) {
      ratio = 0;
    }
  } else if (diagnose(option, vol) == Status::ok) {
    ratio = error_ratio(vol_near(option, quote, vol), vol);
  }
  verdict.add(ratio, [&] {
    return fmt::format("the vol of {} is {}, with status {}", describe(option, "quote", quote), vol,
                       status <= Status::undetermined ? name_of(status) : "unknown");
  });
}

}  // namespace

Verdict verify_valuation(std::size_t rows, const Options& options, const Column<double>& vol,
                         const Valuation& results) {
  return verify_rows(rows, [&](std::size_t row, Verdict& verdict) {
    verify_valuation_row(option_at(options, row), vol[row], results, row, verdict);
  });
}

AllowedVol allowed_vol(const Option& option, double quote, double true_vol) {
  AllowedVol allowed{.vol = vol_near(option, quote, true_vol)};
  for (const Status status :
       {Status::below_intrinsic, Status::above_upper_bound, Status::undetermined}) {
    if (explains(status, option, quote)) allowed.excuses.push_back(status);
  }
  if (allowed.excuses.empty()) return allowed;
  // The quote hardly fixes the vol here, so the vols that give it are not all near the true one.
  const long double slack = std::min<long double>(reference_valuation(option, true_vol).price.bound,
                                                  bounds::relative * quote);
  const auto low =
      static_cast<double>(reference_vol(option, static_cast<double>(quote - 2 * slack)));
  const auto high =
      static_cast<double>(reference_vol(option, static_cast<double>(quote + 2 * slack)));
  if (!std::isnan(vol_near(option, quote, low).bound) ||
      !std::isnan(vol_near(option, quote, high).bound)) {
    allowed.vol = {(low + high) / 2, (high - low) / 2 + bounds::relative_vol * high};
  }
  return allowed;
}

Verdict verify_implied_vols(const Options& options, const Column<double>& quote,
                            const ImpliedVols& results) {
  return verify_rows(results.vol.size(), [&](std::size_t row, Verdict& verdict) {
    verify_vol(option_at(options, row), quote[row], results.vol[row], results.status[row], verdict);
  });
}

}  // namespace clproof
