#pragma once

#include <clproof/pricing.hpp>

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

namespace clproof {

/// One row of Options.
struct Option {
  OptionType type = OptionType::call;
  double spot = 0;
  double strike = 0;
  double time = 0;
  double rate = 0;
  double dividend = 0;
  bool on_forward = false;
};

inline Option option_at(const Options& options, std::size_t row) {
  return {options.type[row],   options.spot[row],
          options.strike[row], options.time[row],
          options.rate[row],   options.on_forward ? options.rate[row] : options.dividend[row],
          options.on_forward};
}

/// What puts an option outside the kernels' domain, or `ok`.
Status diagnose(const Option& option, double vol);

/// What a status means, as a clause for a message.
std::string_view meaning_of(Status status);

struct Greek {
  std::string_view name;
  std::span<double> Valuation::*results;
  /// Desk units are per day and per 1%: the plain value over this.
  double desk_divisor;
};

/// In the order of the kernel's arguments.
inline constexpr std::array<Greek, 9> greeks{{
    {"delta", &Valuation::delta, 1},
    {"gamma", &Valuation::gamma, 1},
    {"vega", &Valuation::vega, 100},
    {"theta", &Valuation::theta, 365},
    {"rho", &Valuation::rho, 100},
    {"dividend_rho", &Valuation::dividend_rho, 100},
    {"vanna", &Valuation::vanna, 100},
    {"volga", &Valuation::volga, 10000},
    {"charm", &Valuation::charm, 365},
}};

}  // namespace clproof
