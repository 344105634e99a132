// A book that can be valued, but may have been misread, gets a warning that names a flag.

#include "core/base/input_file.hpp"
#include "options/book_fixture.hpp"

namespace clproof::options {
namespace {

using testing::AllOf;

const std::string plain_header = "type,spot,strike,time,rate,vol\n";
const std::string plain_row = "c,100,100,1,0.25,0.2\n";

TEST(BookWarning, NamesItsCauseAndItsFlag) {
  for (const auto& [book, command, cause, remedy] :
       std::initializer_list<std::array<const char*, 4>>{
           {"one-spot-many-dates.csv", "implied-vol --spot 100 --rate 0", "several dates",
            "--column spot="},
           {"yield-in-percent.csv", "price --percent vol,rate", "35%", "--percent dividend"},
           {"cash-dividend.csv", "price", "like cash", "--fraction dividend"},
       }) {
    EXPECT_THAT(only_warning(value(command, book).notices),
                AllOf(HasSubstr(cause), HasSubstr(remedy)));
  }
}

TEST(BookWarning, FindsAUnitThatChangesLate) {
  const auto book_with = [](const std::string& late) {
    return plain_header + repeated(plain_row, 2200) + late + repeated(plain_row, 100);
  };
  for (const auto& [book, cause, remedy] : std::initializer_list<std::array<std::string, 3>>{
           {book_with("c,100,100,1,4.5,0.2\n"), "'4.5' under 'rate'", "--fraction rate"},
           {book_with(repeated("c,100,100,1,0.25,20\n", 50)), "'20' under 'vol'", "--fraction vol"},
           {book_with(repeated("c,100,100,91,0.25,0.2\n", 50)), "read as years", "--scale time=1"},
           {book_with(repeated("c,100,100000,1,0.25,0.2\n", 50)), "--scale strike=0.001",
            "--scale strike=1"},
       }) {
    EXPECT_THAT(only_warning(read("price", book).notices),
                AllOf(testing::StartsWith("line 2202: "), HasSubstr(cause)));
    EXPECT_THAT(read("price " + remedy, book).notices.warnings, IsEmpty());
  }
}

TEST(BookWarning, FindsPercentThatTurnsToFractions) {
  const std::string book =
      plain_header + repeated("c,100,100,1,0,20\n", 2200) + repeated(plain_row, 50);
  EXPECT_THAT(only_warning(read("price --percent vol", book).notices),
              HasSubstr("looks like a fraction"));
  EXPECT_THAT(read("price --percent vol --scale vol=1", book).notices.warnings, IsEmpty());
}

TEST(BookWarning, FindsSourcesThatDisagree) {
  const std::string command = "implied-vol --spot 100 --rate 0 ";
  constexpr const char* dated = "--date 2027-01-15";
  for (const auto& [book, flags, cause] : std::initializer_list<std::array<const char*, 3>>{
           {"ticker,type,strike,days,price\nAB,c,100,9,1\nCD,c,100,9,1", "", "several underlyings"},
           {"symbol,price\nAB270219C00100000,1\nCD270219C00100000,1", dated, "'AB' and 'CD'"},
           {"root,type,strike,days,price\nABCD,c,100,9,1\nABCE,c,100,9,1", "", "'ABCD' and 'ABCE'"},
           {"kind,type,strike,days,price\nAmerican,c,100,9,1", "", "--column style="},
           {"A/E,type,strike,days,price\nA,c,100,9,1", "", "--column style="},
           {"is_american,type,strike,days,price\nTRUE,c,100,9,1", "", "or --style"},
           {"type,strike,days,expiry,price\nc,100,25,2027-02-19,1", dated, "35 days"},
           {"symbol,type,days,price\nAB270219C00100000,put,9,1", "", "'put' under 'type'"},
           {"symbol,strike,days,price\nAB270219C00100000,90,9,1", "", "'90' under 'strike'"},
           {"symbol,expiry,price\nAB270219C00100000,2027-03-19,1", dated, "disagrees"},
           {"type,strike,K,days,price\nc,100,50,9,1", "", "--column strike="},
           {"type,strike,days,price,bid,ask\nc,100,9,99,1,2", "", "--ignore 'price'"},
           {"type,spot,strike,days,price\nc,90,100,9,1", "", "not --spot 100"},
           {"type,strike,date,expiry,price\nc,100,2027-01-15T15:00Z,2027-01-15,1", "",
            "--time-zone"},
           {"type,strike,days,price\nc,100,9,1\ntype,days,strike,price\nc,99,100,1", "", "line 3"},
           {"type,strike,price\nc,100,1\nMarch 2027\nc,100,2",
            "--date 2027-01-15 --expiry 2027-02-19", "one --expiry"},
           {"type,strike,days,price\nc,100,9,1", "--dividend 0.26", "write 0.26%"},
           {"type,strike,days,price\nc,100,9,1", "--scale rate=0.01", "--scale rate is not used"},
       }) {
    EXPECT_THAT(only_warning(value(command + flags, book).notices), HasSubstr(cause)) << book;
  }
}

TEST(BookWarning, ACleanBookGetsNone) {
  const std::string wings = repeated(plain_row, 100) + repeated("c,100,1,0.001,0.25,12.9\n", 20);
  const std::string agreeing_sources =
      "symbol,type,spot,strike,T,date,rate,vol\nA110219C00100000,c,99,100,0.099,20110114,0,0.2";
  for (const std::string& book : Texts{
           read_file("examples/book.csv", 1),
           read_file("tests/data/prices.csv", 1),
           plain_header + repeated(wings, 20),
           plain_header + repeated(plain_row, 2200) + "c,100,100,1,450%,0.2\n",
           agreeing_sources,
       }) {
    EXPECT_THAT(read("price", book).notices.warnings, IsEmpty());
  }
}

TEST(BookWarning, OurOwnGreeksAreNotTakenForADividend) {
  const Output priced = value("price --greeks", plain_header + "call,1,1,0.1,0.05,0.2\n");
  EXPECT_THAT(value("implied-vol", priced.csv).notices.warnings, IsEmpty());
}

}  // namespace
}  // namespace clproof::options
