
#include "options/books/cells.hpp"
#include "options/csv/dates.hpp"

#include <gtest/gtest.h>

namespace clproof::options {
namespace {

// Text that is no date gives 1970, which no test expects.
DateTime date_of(const char* text, std::optional<DateOrder> order = {}) {
  return parse_date(text, order).value_or(DateTime{});
}

TEST(DateTime, ReadsWhatPeopleType) {
  using namespace std::chrono;
  for (const char* text :
       {"2027-01-15", "20270115", "15-Jan-27", "Fri Jan 15 2027", "15/01/2027", "1/15/27",
        "January 15th, 2027", "15 de enero de 2027", "15 gennaio 2027", "2027-01-15 00:00:00+00:00",
        "15JAN27", "20270115.0", "46402", "1799971200"}) {
    const DateTime date = date_of(text);
    EXPECT_EQ(date.day, sys_days(2027y / January / 15)) << text;
    EXPECT_FALSE(has_time_of_day(date)) << text;
  }
  EXPECT_EQ(date_of("January 7, 2024 at 12:52 AM EST").time_of_day, 52min);
  EXPECT_EQ(date_of("2027-01-15 3:30 p.m.").time_of_day, 15h + 30min);
  EXPECT_EQ(date_of("01/02/2027", DateOrder::day_first).day, sys_days(2027y / February / 1));
  for (const char* text : {"01/02/2027", "2027-02-30", "2027-01-15T25:00", "0.5", "soon",
                           "Mar 2027", "2027 115", "365", "270115", "1.8E+12"}) {
    EXPECT_FALSE(parse_date(text, {})) << text;
  }
}

TEST(DateTime, KeepsItsZone) {
  const Market in_utc{.zone = TimeZone{}};
  for (const char* text :
       {"2027-07-15T14:30Z", "2027-07-15 10:30:00.25-04:00", "2027-07-15 20:00+0530",
        "Jul 15 2027 @ 10:30 ET", "July 15, 2027 at 7:30 AM PDT",
        "Jul 15 2027 4:30 PM GMT+2 (CEST)", "1815661800", "1815661800000", "1815661800000000000",
        "46583.604166667"}) {
    EXPECT_EQ(in_utc.moment_of(date_of(text)).on_clock, 1815661800) << text;
  }
  for (const auto& [day, hours] : {std::pair("2027-03-12", -5),
                                   {"2027-03-15", -4},
                                   {"2027-11-05", -4},
                                   {"2027-11-08", -5},
                                   {"2006-03-31", -5},
                                   {"2006-10-30", -5}}) {
    EXPECT_EQ(eastern_time.offset_on(date_of(day).day).count(), 60 * hours) << day;
  }
}

TEST(ContractSymbol, IsReadInEachForm) {
  using namespace std::chrono;
  for (const char* text :
       {"XYZ270305P00012500", "XYZ   270305P00012500", "O:XYZ270305P00012500", "XYZ-5MAR27-12d5-P",
        "XYZ-USD-270305-12.5-P", "XYZ-5MAR27-12.5-P-USDT", " -XYZ270305P12.5", ".XYZ270305P12.5",
        "XYZ 03/05/2027 12.50 P", "$XYZ|20270305|12.50WP", "27 Mar 12.50 (XYZ2705O12.5-E)"}) {
    const ContractSymbol symbol = parse_symbol(text).value_or(ContractSymbol{});
    EXPECT_EQ(std::tuple(symbol.root, symbol.expiry, symbol.type, symbol.strike),
              std::tuple("XYZ", sys_days(2027y / March / 5), OptionType::put, 12.5))
        << text;
  }
  for (const char* text : {"", "XYZ", "XYZ270230P00012500", "BTC-PERPETUAL", "BTC-5MAR27", "SPB.FT",
                           "US.XYZ270305P12500", "|||", "(-)"}) {
    EXPECT_FALSE(parse_symbol(text)) << text;
  }
}

}  // namespace

}  // namespace clproof::options
