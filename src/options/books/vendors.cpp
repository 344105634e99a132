#include "options/books/vendors.hpp"

#include "core/base/text.hpp"

#include <algorithm>
#include <array>

namespace clproof::options {
namespace {

constexpr std::chrono::seconds quarter_to_four = std::chrono::hours(15) + std::chrono::minutes(45);

constexpr auto layouts = std::to_array<Vendor>({
    {.name = "yfinance",
     .signature = "contractsymbol strike impliedvolatility inthemoney",
     .columns = "vol=impliedvolatility",
     .vol_unit = Unit::fraction},
    {.name = "CBOE",
     .signature = "expirationdate lastsale net iv openinterest",
     .columns = "vol=iv",
     .market = new_york,
     .date_order = DateOrder::month_first,
     .vol_unit = Unit::fraction,
     .read_titles = read_cboe_titles},
    {.name = "older CBOE",
     .signature = "symbol lastsale net vol openint",
     .columns = "vol=iv",
     .ignored = "vol",
     .market = new_york,
     .date_order = DateOrder::month_first,
     .vol_unit = Unit::fraction,
     .read_titles = read_old_cboe_titles},
    {.name = "CBOE DataShop",
     .signature = "bid1545 ask1545",
     .columns = "bid=bid1545 ask=ask1545 vol=impliedvolatility1545 spot=activeunderlyingprice1545 "
                "spot_bid=underlyingbid1545 spot_ask=underlyingask1545",
     .market = new_york,
     .quoted_at = quarter_to_four,
     .date_order = DateOrder::month_first,
     .vol_unit = Unit::fraction},
    {.name = "CBOE DataShop intervals",
     .signature = "underlyingsymbol quotedatetime root",
     .columns = "vol=impliedvolatility spot=activeunderlyingprice",
     .market = new_york,
     .vol_unit = Unit::fraction},
    {.name = "OptionMetrics",
     .signature = "exdate cpflag",
     .columns = "strike=strikeprice expiry=exdate vol=implvolatility underlying=ticker|secid",
     .market = new_york,
     .vol_unit = Unit::fraction,
     .strike_scale = 0.001},
    {.name = "OptionsDX",
     .signature = "quotedate underlyinglast expiredate",
     .columns = "date=quotereadtime|quotedate expiry=expiredate vol=iv",
     .market = new_york,
     .vol_unit = Unit::fraction},
    {.name = "ORATS",
     .signature = "expirdate stkpx|stockprice tradedate",
     .columns = "symbol=opra spot=stkpx|stockprice expiry=expirdate date=tradedate rate=irate "
                "dividend=divrate bid=bidpx|bidprice ask=askpx|askprice vol=midiv",
     .market = new_york,
     .quoted_at = quarter_to_four + std::chrono::minutes(1),
     .date_order = DateOrder::month_first,
     .vol_unit = Unit::fraction},
    {.name = "iVolatility",
     .signature = "stockpriceclose optionexpiration",
     .columns = "vol=iv",
     .market = new_york,
     .date_order = DateOrder::month_first,
     .vol_unit = Unit::fraction},
    // Also as Tardis and OptionsDX resell it.
    {.name = "Deribit",
     .signature = "underlyingprice markiv|underlyingindex|estimateddeliveryprice",
     .columns =
         "forward=underlyingprice quote=markprice bid=bestbidprice ask=bestaskprice vol=markiv "
         "date=timestamp|quoteunixtime|creationtimestamp expiry=expiryunix",
     .snapshot_time = "creationtimestamp",
     .market = coin_market,
     .vol_unit = Unit::percent,
     .premium_in_coin = true},
    {.name = "Barchart",
     .signature = "strike type openint moneyness|midpoint",
     .columns = "vol=iv last=last|latest",
     .ignored = "impvol",
     .market = new_york,
     .date_order = DateOrder::month_first},
    // Its premium is the price of a whole contract.
    {.name = "Barchart futures",
     .signature = "strike type openint last premium",
     .ignored = "premium",
     .price_mark = "s"},
    {.name = "NSE option chain",
     .signature = "oi chnginoi iv ltp",
     .columns = "vol=iv",
     .market = mumbai,
     .vol_unit = Unit::percent},
    {.name = "NSE bhavcopy",
     .signature = "expirydt strikepr optiontyp contracts",
     .columns = "date=timestamp volume=contracts",
     .market = mumbai,
     .date_order = DateOrder::day_first},
    {.name = "NSE UDiFF bhavcopy",
     .signature = "traddt xprydt strkpric optntp",
     .columns =
         "date=traddt expiry=xprydt strike=strkpric type=optntp spot=undrlygpric last=clspric "
         "volume=ttltradgvol underlying=tckrsymb",
     .market = mumbai,
     .date_order = DateOrder::day_first},
    {.name = "thinkorswim",
     .signature = "exp strike bid ask",
     .market = new_york,
     .left_side = OptionType::call,
     .read_titles = read_thinkorswim_titles},
});

}  // namespace

std::optional<HeaderMatch> Vendor::match(std::string_view normalised) const {
  for (const std::string& entry : split(columns, " ")) {
    const std::vector<std::string> words = split(entry, "=|");
    const auto found = std::find(words.begin() + 1, words.end(), normalised);
    if (found == words.end()) continue;
    return HeaderMatch{.field = field_named(words[0]),
                       .rank = static_cast<std::size_t>(found - words.begin()),
                       .by_vendor = true};
  }
  return std::nullopt;
}

bool Vendor::ignores(std::string_view normalised) const {
  const std::vector<std::string> headers = split(ignored, " ");
  return std::find(headers.begin(), headers.end(), normalised) != headers.end();
}

Vendor find_vendor(const std::set<std::string>& headers) {
  const auto has = [&](const std::string& choices) {
    return std::ranges::any_of(split(choices, "|"),
                               [&](const std::string& name) { return headers.contains(name); });
  };
  for (const Vendor& layout : layouts) {
    if (std::ranges::all_of(split(layout.signature, " "), has)) return layout;
  }
  return {};
}

}  // namespace clproof::options
