#include "options/csv/csv.hpp"
#include <clproof/clproof.hpp>
#include "core/base/output_file.hpp"
#include "core/base/temporary_folder.hpp"
#include "options/csv/numbers.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <bit>
#include <charconv>
#include <random>

namespace clproof::options {
namespace {

std::string random_text(std::mt19937& random, std::size_t pieces,
                        const std::vector<std::string_view>& choices) {
  std::string text;
  while (pieces-- > 0) text += choices[random() % choices.size()];
  return text;
}

// Each record with its line, or else the error.
std::string records_of(const std::filesystem::path& path, bool deferred, std::size_t at_a_time,
                       std::size_t first_bytes = 100) {
  InputFile file(path);
  CsvReader reader(file.read(first_bytes), file, ';');
  std::string text;
  try {
    while (true) {
      const auto parse = deferred ? reader.next_deferred(at_a_time) : nullptr;
      const CsvBlock block = parse ? parse() : reader.next(at_a_time);
      if (!parse && block.size() == 0) return text;
      for (std::size_t index = 0; index < block.size(); ++index) {
        text += fmt::format("\n{}:", block[index].line());
        for (std::size_t cell = 0; cell < block[index].size(); ++cell)
          text += fmt::format("<{}>", block[index][cell]);
      }
    }
  } catch (const InputError& error) {
    return error.what();
  }
}

TEST(CsvReader, ReadsQuotesAndLineEnds) {
  const TemporaryFolder folder;
  for (const auto& [text, records] : std::initializer_list<std::pair<std::string, const char*>>{
           {"a;b\r\n\n ; \rc;\rd", "\n1:<a><b>\n4:<c><>\n5:<d>"},
           {"\"a;\"\"b\"\"\";\"\"\n", "\n1:<a;\"b\"><>"},
           {"\"a\r\nb\";c\nd\n", "\n1:<a\r\nb><c>\n3:<d>"},
           {"a\r\"b\nc\"\rd", "\n1:<a>\n2:<b\nc>\n4:<d>"},
           {"5\" disk;b\n", "\n1:<5\" disk><b>"},
           {"\"a\" b;c \r\nd\n", "\n1:<a\" b;c>\n2:<d>"},
           {"a\n\"b\n", "line 2 opens a quote"},
           {"\"a\nb\";c\"\n", "line 1 opens a quote"},
       }) {
    // Each byte in turn ends the reader's first buffer.
    for (std::size_t first_bytes = 0; first_bytes <= text.size(); ++first_bytes) {
      write_file(folder.path() / "a.csv", text);
      const std::string found = records_of(folder.path() / "a.csv", false, 9, first_bytes);
      EXPECT_TRUE(found == records ||
                  (records[0] != '\n' && found.find(records) != std::string::npos))
          << text << " gave " << found;
    }
  }
}

TEST(CsvReader, BlocksParsedApartAreThoseOfOneParser) {
  const TemporaryFolder folder;
  const std::filesystem::path path = folder.path() / "a.csv";
  std::mt19937 random(1);
  int whole = 0;
  for (int trial = 0; trial < 400; ++trial) {
    std::string text;
    for (const std::size_t size = trial % 4 == 0 ? 9000 : 900; text.size() < size;) {
      text += random_text(random, 150, {"a", "12", ";", ";", " ", "\n", "\r\n", "\"x;y\"", ","});
      text += random_text(random, 1, {";\"two\nlines\";", "\r", "5\" disk", "\"\"", "\n\"a\"b\n"});
    }
    write_file(path, text);
    const std::string expected = records_of(path, false, 1'000'000);
    ASSERT_EQ(records_of(path, true, 1 + random() % 50), expected);
    whole += expected.starts_with('\n') ? 1 : 0;
  }
  EXPECT_GT(whole, 100);
}

TEST(CsvWriter, ARecordIsPlainOnlyIfNoCellWouldChange) {
  std::mt19937 random(2);
  int plain_blocks = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    const std::string line = random_text(
        random, 4,
        {"1", "a", "|", "|", "|", "-", "=", "@", "+", " ", ",", ";", "\t", "\"\n\"", "é"});
    const CsvBlock block = CsvReader::preview(std::string(random() % 300, 'x') + line, '|', 1);
    if (block.size() != 1) continue;
    std::string written;
    for (std::size_t cell = 0; cell < block[0].size(); ++cell) {
      append_cell(written, block[0][cell]);
      written += ',';
    }
    ASSERT_EQ(is_plain(block[0]), written == block[0].joined()) << line;
    ASSERT_TRUE(!is_surely_plain(block) || is_plain(block[0])) << line;
    plain_blocks += is_surely_plain(block) ? 1 : 0;
  }
  EXPECT_GT(plain_blocks, 100);
}

TEST(CsvWriter, NumbersAreAsShortAsTheyCanBe) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 20'000; ++trial) {
    const double digits = trial % 2 == 0 ? 1.0 * (trial % 23) - 11 : std::ldexp(random(), -31);
    const double value = digits * std::pow(10.0, static_cast<int>(random() % 15) - 7);
    std::array<char, 32> expected{};
    std::to_chars(expected.begin(), expected.end(), value);
    std::string text;
    append_number(text, value);
    ASSERT_EQ(text, expected.data());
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

TEST(FormattedNumber, ReadsWhatPeopleType) {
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
    EXPECT_EQ(parse_formatted_number(text, DecimalMark::point), value) << text;
  }
  EXPECT_EQ(parse_formatted_number("1.234,5", DecimalMark::comma), 1234.5);
  EXPECT_EQ(parse_formatted_number("20,1", DecimalMark::comma, true), 0.201);
}

TEST(FormattedNumber, NeverGuesses) {
  for (const char* text : {"", "1,5", "0,123", "1.2.3", "1e", "1e999", "inf", "nan", "0x10", "1 2",
                           "--1", "5x", "%"}) {
    EXPECT_EQ(parse_formatted_number(text, DecimalMark::point), std::nullopt) << text;
  }
}

TEST(FormattedNumber, TheQuickWayAgreesWithTheFullOne) {
  std::mt19937 random(4);
  int quick = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    const std::string text = random_text(
        random, 1 + random() % 5,
        {"0", "1", "250", "9007199254740993", ".", ",", "-", "+", "e", "E-3", "inf", "nan", " "});
    for (const DecimalMark mark : {DecimalMark::point, DecimalMark::comma}) {
      const double value = parse_plain_number(text, mark);
      if (std::isnan(value)) continue;
      ASSERT_EQ(parse_formatted_number(text, mark), value) << text;
      ++quick;
    }
  }
  EXPECT_GT(quick, 2000);
}

}  // namespace
}  // namespace clproof::options
