#include "options/books/vendors.hpp"

#include "core/base/text.hpp"

namespace clproof::options {
namespace {

// What follows `label` in the first cell that has it.
std::optional<std::string> text_after(std::string_view label, const CsvBlock& titles) {
  for (std::size_t index = 0; index < titles.size(); ++index) {
    for (std::size_t cell = 0; cell < titles[index].size(); ++cell) {
      const std::string_view text = titles[index][cell];
      const std::size_t at = text.find(label);
      if (at != std::string::npos) return std::string(trim(text.substr(at + label.size())));
    }
  }
  return std::nullopt;
}

std::optional<std::string> if_number(std::string_view text) {
  return looks_like_number(text) ? std::optional<std::string>(trim(text)) : std::nullopt;
}

bool trades_at_night(const CsvBlock& titles) {
  constexpr auto names = std::to_array<std::string_view>(
      {"^SPX", "^XSP", "^VIX", "S&P 500 INDEX", "MINI SPX", "VOLATILITY INDEX"});
  return std::ranges::any_of(
      names, [&](std::string_view name) { return text_after(name, titles).has_value(); });
}

// A heading such as "19 FEB 27  (35)  100" gives the expiry and the days that are left.
std::optional<std::chrono::sys_days> day_by_heading(std::string_view heading) {
  const std::vector<std::string> parts = split(heading, "()");
  if (parts.size() < 2) return std::nullopt;
  const auto expiry = parse_date(parts[0], {});
  const auto days = parse_number<short>(parts[1]);
  if (!expiry || !days) return std::nullopt;
  return expiry->day - std::chrono::days(*days);
}

// "XYZ Index,Last: 5000" over "Date: January 15, 2027 at 4:00 PM EST".
Titles read_cboe_titles(const CsvBlock& titles) {
  return {text_after("Last:", titles), parse_date(text_after("Date:", titles).value_or(""), {}),
          trades_at_night(titles)};
}

// "XYZ (XYZ Index),5000" over "Jan 15 2027 @ 16:00 ET".
Titles read_old_cboe_titles(const CsvBlock& titles) {
  for (std::size_t index = 1; index < titles.size(); ++index) {
    if (titles[index][0].find('@') == std::string::npos) continue;
    return {if_number(titles[index - 1][1]), parse_date(titles[index][0], {}),
            trades_at_night(titles)};
  }
  return {};
}

// A line that ends in the time, a small table of the underlying, and the first expiry's heading.
Titles read_thinkorswim_titles(const CsvBlock& titles) {
  Titles found;
  for (std::size_t index = 1; index < titles.size(); ++index) {
    for (std::size_t cell = 0; cell < titles[index - 1].size() && !found.spot; ++cell) {
      if (lower_case(trim(titles[index - 1][cell])) == "last")
        found.spot = if_number(titles[index][cell]);
    }
  }
  // The title has the user's own clock and order of dates, so only the heading can give the day.
  const auto day = titles.size() > 0 ? day_by_heading(titles[titles.size() - 1][0]) : std::nullopt;
  if (!day) return found;
  found.date = DateTime{*day};
  for (const DateOrder order : {DateOrder::month_first, DateOrder::day_first}) {
    const auto saved = parse_date(text_after(" on ", titles).value_or(""), order);
    if (saved && saved->day == *day) found.date = saved;
  }
  return found;
}

constexpr std::chrono::seconds quarter_to_four = std::chrono::hours(15) + std::chrono::minutes(45);

constexpr auto vendors = std::to_array<Vendor>({
    {.name = "yfinance",
     .signature = "contractsymbol strike impliedvolatility inthemoney",
     .columns = "vol=impliedvolatility"},
    {.name = "CBOE",
     .signature = "expirationdate lastsale net iv openinterest",
     .columns = "vol=iv",
     .market = new_york,
     .date_order = DateOrder::month_first,
     .read_titles = read_cboe_titles},
    {.name = "older CBOE",
     .signature = "symbol lastsale net vol openint",
     .columns = "vol=iv",
     .ignored = "vol",
     .market = new_york,
     .date_order = DateOrder::month_first,
     .read_titles = read_old_cboe_titles},
    {.name = "CBOE DataShop",
     .signature = "bid1545 ask1545",
     .columns = "bid=bid1545 ask=ask1545 vol=impliedvolatility1545 spot=activeunderlyingprice1545 "
                "spot_bid=underlyingbid1545 spot_ask=underlyingask1545",
     .market = new_york,
     .quoted_at = quarter_to_four,
     .date_order = DateOrder::month_first},
    {.name = "CBOE DataShop intervals",
     .signature = "underlyingsymbol quotedatetime root",
     .columns = "vol=impliedvolatility spot=activeunderlyingprice",
     .market = new_york},
    {.name = "OptionMetrics",
     .signature = "exdate cpflag",
     .columns = "strike=strikeprice expiry=exdate vol=implvolatility underlying=ticker|secid",
     .market = new_york,
     .strike_scale = 0.001},
    {.name = "OptionsDX",
     .signature = "quotedate underlyinglast expiredate",
     .columns = "date=quotereadtime|quotedate expiry=expiredate vol=iv",
     .market = new_york},
    {.name = "ORATS",
     .signature = "expirdate stkpx|stockprice tradedate",
     .columns = "symbol=opra spot=stkpx|stockprice expiry=expirdate date=tradedate rate=irate "
                "dividend=divrate bid=bidpx|bidprice ask=askpx|askprice vol=midiv",
     .market = new_york,
     .quoted_at = quarter_to_four + std::chrono::minutes(1),
     .date_order = DateOrder::month_first},
    {.name = "iVolatility",
     .signature = "stockpriceclose optionexpiration",
     .columns = "vol=iv",
     .market = new_york,
     .date_order = DateOrder::month_first},
    // Tardis and OptionsDX resell it in the same layout.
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
     .date_order = DateOrder::month_first,
     .vol_unit = std::nullopt},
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
  return std::ranges::count(split(ignored, " "), normalised) > 0;
}

Vendor find_vendor(const std::set<std::string>& headers) {
  const auto has = [&](const std::string& choices) {
    return std::ranges::any_of(split(choices, "|"),
                               [&](const std::string& name) { return headers.contains(name); });
  };
  for (const Vendor& vendor : vendors) {
    if (std::ranges::all_of(split(vendor.signature, " "), has)) return vendor;
  }
  return {};
}

}  // namespace clproof::options
