#include "options/books/book.hpp"
#include "core/base/temporary_folder.hpp"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include <fstream>
#include <thread>

namespace clproof::options {
namespace {

using testing::ElementsAre;
using testing::IsNan;

BookSettings quotes_with(std::initializer_list<std::pair<std::string_view, std::string>> flags) {
  BookSettings settings{.solve_for_vol = true};
  for (const BookOption& option : book_options(true)) {
    for (const auto& [name, text] : flags) {
      if (name == option.name) option.take(settings, text);
    }
  }
  return settings;
}

TEST(Book, GivesStylesAndMarketData) {
  const TemporaryFolder folder;
  std::ofstream(folder.path() / "a.csv") << "symbol,spot,bid,ask,mid,IV %,style\n"
                                            "AB270115C00100000,100,1,3,2,20,E\n"
                                            "CD270116P00100000,100,0,oops,2,0,\n"
                                            "CD270116P00100000,100,0,4,2,-,Bermudan\n";
  Book book(folder.path() / "a.csv",
            quotes_with({{"rate", "0"}, {"date", "2027-01-14"}, {"style", "american"}}));
  StageTimes stages;
  const auto [table, market, errors] = book.read_all({}, stages);
  EXPECT_EQ(table.style[0], ExerciseStyle::european);
  EXPECT_EQ(table.style[1], ExerciseStyle::american);
  ASSERT_EQ(errors.size(), 1);
  EXPECT_EQ(status_of(errors[0]), "bad_style");
  EXPECT_THAT(market.bid, ElementsAre(1, 0, 0));
  EXPECT_THAT(market.ask, ElementsAre(3, IsNan(), 4));
  EXPECT_THAT(market.stated_vol, ElementsAre(0.2, IsNan(), IsNan()));
  EXPECT_THAT(market.underlying, ElementsAre("AB", "CD", "CD"));
  EXPECT_EQ(market.expires_at[1] - market.valued_at[1], 2 * 86400);
}

TEST(Book, PassesTwiceOverAFileOrAPipe) {
  constexpr int count = 5000;
  const TemporaryFolder folder;
  const auto write = [&](const char* name) {
    std::ofstream file(folder.path() / name);
    file << "A title\ntype,strike,time,quote\n";
    for (int row = 1; row <= count; ++row) file << "c," << row << ",1,1\n";
  };
  write("file");
  ASSERT_EQ(mkfifo((folder.path() / "pipe").c_str(), 0600), 0);
  const std::jthread writer(write, "pipe");
  for (const char* name : {"pipe", "file"}) {
    Book book(folder.path() / name, quotes_with({{"rate", "0"}, {"spot", "100"}}));
    StageTimes stages;
    const Rows first = book.read_all({}, stages, Book::Pass::not_last);
    ASSERT_EQ(first.size(), count) << name;
    EXPECT_EQ(first.table.strike.back(), count) << name;
    EXPECT_EQ(book.read_all({}, stages).table.strike, first.table.strike) << name;
  }
}

}  // namespace
}  // namespace clproof::options
