#pragma once

#include <clproof/pricing.hpp>

#include <gtest/gtest.h>

#include <vector>

namespace clproof::options {

using enum OptionType;

/// One pricer serves all tests, so that each program is built and self-tested once.
inline Pricer& shared_pricer() {
  static Pricer pricer;
  return pricer;
}

class Pricing : public testing::Test {
 protected:
  /// One result column for `rows` options.
  std::vector<double> column(std::size_t rows, const Options& options, const Column<double>& vol,
                             std::span<double> Valuation::*which = &Valuation::price) {
    std::vector<double> values(rows);
    Valuation results;
    results.*which = values;
    pricer.price(options, vol, results);
    return values;
  }

  double one(const Options& options, double vol,
             std::span<double> Valuation::*which = &Valuation::price) {
    return column(1, options, vol, which)[0];
  }

  Pricer& pricer = shared_pricer();
};

}  // namespace clproof::options
