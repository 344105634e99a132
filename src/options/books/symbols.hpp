#pragma once

#include <clproof/pricing.hpp>
#include "options/books/markets.hpp"

#include <chrono>
#include <optional>
#include <string_view>

namespace clproof::options {

/// What a contract's symbol says.
struct ContractSymbol {
  /// A view into the symbol's text.
  std::string_view root;
  std::chrono::sys_days expiry;
  OptionType type = OptionType::call;
  double strike = 0;
  const Market* market = &new_york;
  bool settles_in_the_morning = false;
  /// Whether it is quoted in cash, in a market whose other contracts are quoted in coin.
  bool quoted_in_cash = false;
};

/// Reads the symbols of the OCC, Deribit, Barchart or CBOE's older downloads.
std::optional<ContractSymbol> parse_symbol(std::string_view text);

/// Whether a root is such as XYZ1, whose contracts deliver something else since a split or merger.
bool is_adjusted(std::string_view root);

/// The underlying of a root: XYZ for XYZ1, and SPX for SPXW.
std::string_view family_of(std::string_view root);

}  // namespace clproof::options
