#include "books/cells.hpp"
#include "io/csv_writer.hpp"
#include "io/typed_date.hpp"
#include "io/typed_number.hpp"

#include <gtest/gtest.h>

namespace clproof {
namespace {

TEST(TypedNumber, ReadsWhatPeopleType) {
  for (const auto& [text, value] :
       std::initializer_list<std::pair<const char*, double>>{{" 1,234.5 ", 1234.5},
                                                             {"12,34,567", 1234567},
                                                             {"1'000", 1000},
                                                             {"$-3", -3},
                                                             {"(0.5)", -0.5},
                                                             {"\u22122e-3", -0.002},
                                                             {"20.1%", 0.201},
                                                             {"+.5", 0.5},
                                                             {"7 €", 7}}) {
    EXPECT_EQ(parse_typed_number(text, DecimalMark::point), value) << text;
  }
  EXPECT_EQ(parse_typed_number("1.234,5", DecimalMark::comma), 1234.5);
  EXPECT_EQ(parse_typed_number("20,1", DecimalMark::comma, true), 0.201);
}

TEST(TypedNumber, NeverGuesses) {
  for (const char* text : {"", "1,5", "0,123", "1.2.3", "1e", "1e999", "inf", "nan", "0x10", "1 2",
                           "--1", "5x", "%"}) {
    EXPECT_EQ(parse_typed_number(text, DecimalMark::point), std::nullopt) << text;
  }
}

TEST(TypedDate, ReadsWhatPeopleType) {
  using namespace std::chrono;  // NOLINT(google-build-using-namespace)
  for (const char* text : {"2027-01-15", "20270115", "15-Jan-27", "Fri Jan 15 2027", "15/01/2027",
                           "1/15/27", "January 15th, 2027", "2027-01-15 00:00:00+00:00"}) {
    const auto date = parse_typed_date(text, {});
    ASSERT_TRUE(date) << text;
    EXPECT_EQ(moment_of(*date), sys_days(2027y / January / 15) + 16h) << text;
  }
  EXPECT_EQ(parse_typed_date("January 7, 2024 at 12:52 AM EST", {})->time_of_day, 52min);
  EXPECT_EQ(parse_typed_date("2027-01-15 3:30 p.m.", {})->time_of_day, 15h + 30min);
  EXPECT_EQ(parse_typed_date("01/02/2027", DateOrder::day_first)->day,
            sys_days(2027y / February / 1));
  for (const char* text :
       {"01/02/2027", "2027-02-30", "2027-01-15T25:00", "0.5", "soon", "Mar 2027", "2027 115"}) {
    EXPECT_FALSE(parse_typed_date(text, {})) << text;
  }
}

TEST(CsvCell, IsQuotedAndInert) {
  for (const auto& [text, cell] :
       std::initializer_list<std::pair<const char*, const char*>>{{"plain", "plain"},
                                                                  {"a,\"b\"", R"("a,""b""")"},
                                                                  {"=1+1", "'=1+1"},
                                                                  {" @SUM(A1)", "' @SUM(A1)"},
                                                                  {"-2+3", "'-2+3"},
                                                                  {"+cmd", "'+cmd"},
                                                                  {"-", "-"},
                                                                  {"-1.5e-3", "-1.5e-3"},
                                                                  {"+5%", "+5%"},
                                                                  {"-$12.50", "-$12.50"},
                                                                  {"\t=1", "\"'\t=1\""}}) {
    std::string line;
    append_cell(line, text);
    EXPECT_EQ(line, cell);
  }
}

}  // namespace
}  // namespace clproof
