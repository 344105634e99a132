#include "options/books/record_layout.hpp"

#include <clproof/error.hpp>
#include "core/base/lists.hpp"
#include "core/base/text.hpp"

#include <fmt/format.h>

#include <map>
#include <numeric>

namespace clproof::options {
namespace {

// "Call Bid", "cBid", "bid_call" and "Bid (call)" are a call's "Bid"; a bare "Calls" has no name of
// its own.
struct SidedHeader {
  std::optional<OptionType> side;
  std::string name;
};

std::optional<SidedHeader> split_joined_side(std::string_view header) {
  for (const std::size_t length : {4, 3, 1}) {
    if (header.size() <= length) continue;
    const auto side = parse_option_type(header.substr(0, length));
    const std::string_view rest = header.substr(length);
    const bool camel_case = header[length - 1] >= 'a' && rest[0] >= 'A' && rest[0] <= 'Z';
    if (side && (camel_case || (length > 1 && rest.size() > 1) || lower_case(rest).ends_with("px")))
      return SidedHeader{side, std::string(rest)};
  }
  return std::nullopt;
}

SidedHeader split_side(std::string_view header) {
  constexpr std::string_view gaps = " _-.(";
  header = unbracketed(header);
  if (header.ends_with(".1")) header.remove_suffix(2);  // How pandas renames a twin.
  const std::size_t first = header.find_first_of(gaps);
  if (first == std::string::npos) {
    if (const auto side = parse_option_type(header)) return {side, "symbol"};
    return split_joined_side(header).value_or(SidedHeader{{}, std::string(header)});
  }
  if (const auto side = parse_option_type(header.substr(0, first))) {
    return {side, std::string(trim(header.substr(first + 1)))};
  }
  const std::size_t last = header.find_last_of(gaps);
  const auto side = parse_option_type(header.substr(last + 1, header.find(')', last) - last - 1));
  return {side, std::string(side ? trim(header.substr(0, last)) : header)};
}

// A record's normalised headers, both with and without their call or put prefixes.
std::set<std::string> headers_in(const CsvBlock::Record& record) {
  std::set<std::string> headers;
  for (std::size_t cell = 0; cell < record.size(); ++cell) {
    if (looks_like_number(record[cell])) continue;
    headers.insert(normalise_header(record[cell]));
    headers.insert(normalise_header(split_side(record[cell]).name));
  }
  return headers;
}

std::size_t count_known_fields(const CsvBlock::Record& record, const BookSettings& settings) {
  const Vendor vendor = find_vendor(headers_in(record));
  std::set<Field> named;
  for (std::size_t cell = 0; cell < record.size(); ++cell) {
    const std::string name = lower_case(trim(record[cell]));
    for (const std::string& spelling :
         {name, parse_option_type(name) ? "" : split_side(record[cell]).name}) {
      if (const auto match = match_header(spelling)) named.insert(match->field);
      if (const auto match = vendor.match(normalise_header(spelling))) named.insert(match->field);
    }
    for (const Field field : all_fields()) {
      const auto& chosen = settings.headers[field];
      if (chosen && lower_case(trim(*chosen)) == name) named.insert(field);
    }
  }
  return named.size();
}

struct HeaderRow {
  std::size_t record = 0;
  std::size_t fields = 0;
};

HeaderRow find_header(const CsvBlock& start, const BookSettings& settings) {
  HeaderRow best;
  for (std::size_t index = 0; index < std::min(start.size(), max_title_rows + 1); ++index) {
    const std::size_t fields = count_known_fields(start[index], settings);
    if (fields > best.fields) best = {index, fields};
  }
  return best;
}

// Which type a title such as "CALLS,,PUTS", or the header itself, names first.
std::optional<OptionType> left_side(const CsvBlock& start, std::size_t header_record) {
  for (std::size_t index = header_record + 1; index-- > 0;) {
    std::optional<OptionType> first;
    for (std::size_t cell = 0; cell < start[index].size(); ++cell) {
      const auto side = parse_option_type(start[index][cell]);
      if (first && side && side != first) return first;
      if (!first) first = side;
    }
  }
  return std::nullopt;
}

bool is_contract_column(std::string_view name, const Vendor& vendor) {
  auto match = vendor.match(normalise_header(name));
  if (!match) match = match_header(name);
  return match && match->field >= Field::vol && match->field <= Field::last;
}

std::vector<std::size_t> cells_named(Field field, const std::vector<std::string>& header) {
  std::vector<std::size_t> cells;
  for (std::size_t cell = 0; cell < header.size(); ++cell) {
    const auto match = match_header(header[cell]);
    if (match && match->field == field) cells.push_back(cell);
  }
  return cells;
}

// Where the right side starts: at the strike, else at a last header such as "Puts".
std::size_t middle_of(const std::vector<std::string>& header) {
  const std::vector<std::size_t> strikes = cells_named(Field::strike, header);
  if (!strikes.empty()) return strikes.back();
  std::size_t middle = 0;
  for (std::size_t cell = 0; cell < header.size(); ++cell) {
    if (parse_option_type(header[cell])) middle = cell;
  }
  return middle;
}

// A bare "Call" or "Put" is over symbols, or over prices in a book that has no other quotes.
bool holds_prices(const std::vector<std::string>& header, std::size_t cell,
                  const CsvBlock::Record& quotes) {
  return quotes.size() > 0 && parse_option_type(header[cell]) &&
         (looks_like_number(quotes[cell]) || is_missing(quotes[cell])) &&
         cells_named(Field::bid, header).empty();
}

// Pairs up calls' and puts' columns: by their names, or as twins on both sides of the strike.
// `quotes` is the first row of a book of quotes, and is otherwise empty.
void split_sides(RecordLayout& layout, std::optional<OptionType> left,
                 const CsvBlock::Record& quotes) {
  const std::vector<std::string>& header = layout.record_header;
  const std::size_t middle = middle_of(header);
  const std::vector<std::size_t> types = cells_named(Field::type, header);
  const bool own_types = types.size() == 2 && types[0] < middle && types[1] > middle &&
                         split_side(header[types[0]]).name == split_side(header[types[1]]).name;
  if (!types.empty() && !own_types) return;
  const OptionType left_type = left.value_or(layout.vendor.left_side.value_or(OptionType::call));
  const OptionType right_type = left_type == OptionType::call ? OptionType::put : OptionType::call;
  std::vector<SidedHeader> sided;
  std::map<std::pair<std::string, OptionType>, std::size_t> places;
  for (std::size_t cell = 0; cell < header.size(); ++cell) {
    sided.push_back(split_side(header[cell]));
    if (holds_prices(header, cell, quotes)) sided[cell].name = "price";
    const OptionType side = sided[cell].side.value_or(cell < middle ? left_type : right_type);
    places.emplace(std::pair(lower_case(sided[cell].name), side), cell);
  }

  std::vector<std::string> paired;
  std::vector<Side> sides{{{}, "call"}, {{}, "put"}};
  bool convincing = false;
  for (std::size_t cell = 0; cell < header.size(); ++cell) {
    const auto call = places.find({lower_case(sided[cell].name), OptionType::call});
    const auto put = places.find({lower_case(sided[cell].name), OptionType::put});
    const bool pair = call != places.end() && put != places.end() &&
                      (cell == call->second || cell == put->second);
    if (pair && cell != call->second) continue;
    paired.push_back(pair ? sided[cell].name : header[cell]);
    sides[0].cells.push_back(cell);
    sides[1].cells.push_back(pair ? put->second : cell);
    if (!pair || !is_contract_column(sided[cell].name, layout.vendor)) continue;
    convincing = true;
    if (sided[cell].side || left || own_types) continue;
    layout.sides_are_assumed = true;
    if (!layout.vendor.left_side) {
      throw InputError("the column " + quote(header[cell]) +
                       " stands on both sides of the strike, and nothing says which side has the "
                       "calls; give --calls left or --calls right");
    }
  }
  if (!convincing) return;
  if (!own_types) paired.emplace_back("type");
  layout.header = paired;
  layout.sides = sides;
}

bool is_remark(const std::vector<std::string_view>& filled, std::size_t cells, std::size_t width) {
  const std::string first = lower_case(filled[0]);
  const std::string word = normalise_header(first);
  if (word.ends_with("total") || word == "totals") {
    return std::all_of(filled.begin() + 1, filled.end(), [](std::string_view cell) {
      return looks_like_number(cell) || is_missing(cell);
    });
  }
  // A single word may be a row that was cut short, and a word per column one with other separators.
  const std::size_t words = split(first, " \t,;|").size();
  if (first.find(' ') == std::string::npos || words == width || parse_symbol(first)) return false;
  return filled.size() == 1 || (cells < width && std::ranges::none_of(filled, looks_like_number));
}

}  // namespace

RecordKind kind_of(const CsvBlock::Record& record, const RecordLayout& layout) {
  std::vector<std::string_view> filled;
  std::size_t numbers = 0;
  bool same = true;
  for (std::size_t cell = 0; cell < std::max(record.size(), layout.record_cells()); ++cell) {
    const std::string_view text = trim(record[cell]);
    same = same &&
           (cell < layout.record_cells() ? text == trim(layout.record_header[cell]) : text.empty());
    if (text.empty()) continue;
    // Two cells that end in digits settle it, which is the usual case.
    const bool digit_last = text.back() >= '0' && text.back() <= '9';
    if (!same && digit_last && ++numbers > 1 &&
        normalise_header(filled[0]).find("total") == std::string::npos)
      return RecordKind::row;
    filled.push_back(text);
  }
  if (same) return RecordKind::same_header;
  constexpr std::size_t min_fields = 3;
  if (filled.size() >= min_fields && count_known_fields(record, {}) >= min_fields)
    return RecordKind::other_header;
  const bool remark = !filled.empty() && is_remark(filled, record.size(), layout.record_cells());
  return remark ? RecordKind::remark : RecordKind::row;
}

std::string read_start(InputFile& file) {
  std::string text = file.read(max_record_bytes);
  const auto refuse = [&](std::string_view format, std::string_view function) {
    throw InputError(
        fmt::format("{} is {}; save it as CSV, or in Python pass pandas.{}(path) to "
                    "clproof.read_book or read_chain",
                    file.name(), format, function));
  };
  if (text.starts_with("PAR1")) refuse("a Parquet file", "read_parquet");
  if (text.starts_with("ARROW1")) refuse("an Arrow file", "read_feather");
  if (text.starts_with("\xd0\xcf\x11\xe0") ||
      (text.starts_with("PK\3\4") && text.find("xl/") != std::string::npos))
    refuse("an Excel workbook", "read_excel");
  require_text(text, file.name());
  return text;
}

char find_delimiter(std::string_view start, const BookSettings& settings) {
  char best = ',';
  std::size_t max_fields = 0;
  for (const char delimiter : {',', ';', '\t', '|'}) {
    const std::size_t fields =
        find_header(CsvReader::preview(start, delimiter, max_title_rows + 1), settings).fields;
    if (fields > max_fields) best = delimiter;
    max_fields = std::max(max_fields, fields);
  }
  return best;
}

RecordLayout find_record_layout(const CsvBlock& start, const BookSettings& settings) {
  RecordLayout layout{.header_record = find_header(start, settings).record};
  const CsvBlock::Record header = start[layout.header_record];
  for (std::size_t cell = 0; cell < header.size(); ++cell) layout.header.emplace_back(header[cell]);
  layout.record_header = layout.header;
  layout.vendor = find_vendor(headers_in(header));
  layout.sides.push_back({std::vector<std::size_t>(header.size()), {}});
  std::iota(layout.sides[0].cells.begin(), layout.sides[0].cells.end(), 0);
  std::optional<OptionType> left = settings.left_side;
  if (!left) left = left_side(start, layout.header_record);
  const bool has_quotes = settings.solve_for_vol && layout.header_record + 1 < start.size();
  split_sides(layout, left, has_quotes ? start[layout.header_record + 1] : CsvBlock::Record());
  layout.names = transformed(layout.header, normalise_header);
  layout.own_header = transformed(layout.header, [](const std::string& name) {
    return lower_case(fmt::to_string(fmt::join(split(name, " _"), "_")));
  });
  if (std::ranges::none_of(layout.own_header,
                           [](const std::string& name) { return name.starts_with("used_"); }))
    layout.own_header = layout.header;
  return layout;
}

}  // namespace clproof::options
