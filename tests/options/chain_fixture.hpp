#pragma once

#include "core/base/input_file.hpp"
#include "options/book_fixture.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

// European chains with a known smile.

namespace clproof::options {

inline const std::string chain_header = "ticker,date,expiry,spot,type,strike,bid,ask\n";
inline const std::string solve = "implied-vol --rate 5% ";
inline const std::string imply = solve + "--imply-forward ";
inline const std::vector<double> usual_strikes{80, 85, 90, 95, 100, 105, 110, 115, 120};

inline double smile(double strike) { return 0.2 + std::pow(strike / 100 - 1, 2); }

// A European chain that has this forward, whatever its spot says.
struct TestChain {
  double forward;
  bool short_dated = false;
  std::vector<double> strikes = usual_strikes;
  const char* types = "CP";
  const char* ticker = "AB";
  const char* date = "2027-01-15";
  double spot = 100;
  const char* extra_cells = "";
  double strike_unit = 1;
};

inline std::string lines_of(const TestChain& chain) {
  const double time = chain.short_dated ? 0.2 : 1;
  std::string text;
  for (const double strike : chain.strikes) {
    for (const char type : std::string_view(chain.types)) {
      const double price =
          std::exp(-0.05 * time) * black(type == 'C' ? OptionType::call : OptionType::put,
                                         chain.forward, strike, smile(strike) * std::sqrt(time));
      text +=
          fmt::format("{},{},{},{},{},{},{},{}{}\n", chain.ticker, chain.date,
                      chain.short_dated ? "2027-03-29" : "2028-01-15", chain.spot, type,
                      strike * chain.strike_unit, 0.99 * price, 1.01 * price, chain.extra_cells);
    }
  }
  return text;
}

inline std::string book_of(const TestChain& chain) { return chain_header + lines_of(chain); }
inline std::string book_of(const TestChain& first, const TestChain& second) {
  return book_of(first) + lines_of(second);
}

// Checks the first `rows` rows.
inline void expect_smile(const Output& output, std::size_t rows = SIZE_MAX) {
  const std::vector<double> vols = output.numbers("implied_vol");
  const std::vector<double> strikes = output.numbers("strike");
  ASSERT_FALSE(vols.empty());
  for (std::size_t row = 0; row < std::min(rows, vols.size()); ++row)
    ASSERT_NEAR(vols[row], smile(strikes[row]), 1e-9) << row;
}

inline std::string example_chain() { return read_file("examples/chain.csv", 1); }

}  // namespace clproof::options
