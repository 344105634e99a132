#include "books/layouts.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace clproof {
namespace {

constexpr auto layouts = std::to_array<VendorLayout>({
    // yfinance
    {.signature = "contractsymbol strike impliedvolatility inthemoney", .vol_unit = Unit::fraction},
    // CBOE's delayed quotes
    {.signature = "expirationdate lastsale net iv openinterest",
     .vol_unit = Unit::fraction,
     .zero_vol_is_missing = true,
     .spot_label = "Last:",
     .date_label = "Date:"},
    // NSE's option chain
    {.signature = "oi chnginoi iv ltp", .vol_unit = Unit::percent},
});

}  // namespace

VendorLayout layout_of(const std::vector<std::string>& header) {
  std::set<std::string> present;
  for (const std::string& name : header) present.insert(normalise_header(name));
  for (const VendorLayout& layout : layouts) {
    const auto needed = split(layout.signature, " ");
    if (std::all_of(needed.begin(), needed.end(),
                    [&](const std::string& name) { return present.contains(name); })) {
      return layout;
    }
  }
  return {};
}

}  // namespace clproof
