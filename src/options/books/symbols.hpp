#pragma once

#include <clproof/pricing.hpp>
#include "options/books/markets.hpp"

#include <chrono>
#include <optional>
#include <string_view>

namespace clproof::options {

/// What a contract's symbol says.
struct ContractSymbol {
  /// Part of the symbol's text.
  std::string_view root;
  std::chrono::sys_days expiry;
  OptionType type = OptionType::call;
  double strike = 0;
  const Market* market = &new_york;
  bool settles_in_the_morning = false;
  /// In a market whose other contracts are quoted in coin.
  bool quoted_in_cash = false;
};

/// In the form of the OCC, Deribit, Barchart or CBOE's older downloads.
std::optional<ContractSymbol> parse_symbol(std::string_view text);

/// Whether a root is such as XYZ1, whose contracts deliver something else since a split or merger.
bool is_adjusted(std::string_view root);

/// The underlying of a root: XYZ for XYZ1, and SPX for SPXW.
std::string_view family_of(std::string_view root);

}  // namespace clproof::options
