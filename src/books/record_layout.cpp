#include "books/record_layout.hpp"

#include <clproof/error.hpp>
#include "base/text.hpp"
#include "books/cells.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace clproof {
namespace {

constexpr std::size_t most_title_rows = 100;

// "Call Bid", "bid_call" and "Bid (call)" are a call's "Bid"; a bare "Calls" has no name of its
// own.
struct SidedHeader {
  std::optional<OptionType> side;
  std::string name;
};

SidedHeader split_side(std::string_view header) {
  constexpr std::string_view gaps = " _-.(";
  header = trim(header);
  if (header.ends_with(".1")) header.remove_suffix(2);  // How pandas renames a twin.
  const std::size_t first = header.find_first_of(gaps);
  if (first == std::string::npos) {
    const auto side = parse_option_type(header);
    return {side, side ? "symbol" : std::string(header)};
  }
  if (const auto side = parse_option_type(header.substr(0, first))) {
    return {side, std::string(trim(header.substr(first + 1)))};
  }
  const std::size_t last = header.find_last_of(gaps);
  const auto side = parse_option_type(header.substr(last + 1, header.find(')', last) - last - 1));
  return {side, std::string(side ? trim(header.substr(0, last)) : header)};
}

std::size_t fields_named(const CsvBlock::Record& record, const BookSettings& settings) {
  std::set<Field> named;
  for (std::size_t cell = 0; cell < record.size(); ++cell) {
    const std::string name = lower_case(trim(record[cell]));
    for (const std::string& spelling :
         {name, parse_option_type(name) ? "" : split_side(name).name}) {
      if (const auto match = match_header(spelling)) named.insert(match->field);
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
  for (std::size_t index = 0; index < std::min(start.size(), most_title_rows + 1); ++index) {
    const std::size_t fields = fields_named(start[index], settings);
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

bool is_one_contracts(std::string_view name) {
  const auto match = match_header(name);
  return match && match->field >= Field::vol && match->field <= Field::last;
}

// Pairs up calls' and puts' columns: by their names, or as twins on both sides of the strike.
void split_sides(RecordLayout& record_layout, std::optional<OptionType> left) {
  const std::vector<std::string> header = record_layout.header;
  std::size_t strike = 0;
  for (std::size_t cell = 0; cell < header.size(); ++cell) {
    const auto match = match_header(header[cell]);
    if (match && match->field == Field::type) return;
    if (match && match->field == Field::strike) strike = cell;
  }
  const OptionType left_type = left.value_or(OptionType::call);
  const OptionType right_type = left_type == OptionType::call ? OptionType::put : OptionType::call;
  std::vector<SidedHeader> sided;
  std::map<std::pair<std::string, OptionType>, std::size_t> places;
  for (std::size_t cell = 0; cell < header.size(); ++cell) {
    sided.push_back(split_side(header[cell]));
    const OptionType side = sided[cell].side.value_or(cell < strike ? left_type : right_type);
    places.emplace(std::pair(lower_case(sided[cell].name), side), cell);
  }

  RecordLayout paired{record_layout.header_record, header.size(), {}, {{{}, "call"}, {{}, "put"}}};
  bool convincing = false;
  for (std::size_t cell = 0; cell < header.size(); ++cell) {
    const auto call = places.find({lower_case(sided[cell].name), OptionType::call});
    const auto put = places.find({lower_case(sided[cell].name), OptionType::put});
    const bool pair = call != places.end() && put != places.end() &&
                      (cell == call->second || cell == put->second);
    if (pair && cell != call->second) continue;
    paired.header.push_back(pair ? sided[cell].name : header[cell]);
    paired.sides[0].cells.push_back(cell);
    paired.sides[1].cells.push_back(pair ? put->second : cell);
    if (!pair || !is_one_contracts(sided[cell].name)) continue;
    convincing = true;
    if (!sided[cell].side && !left) {
      throw InputError("the column " + quote(header[cell]) +
                       " stands on both sides of the strike, and nothing says which side has the "
                       "calls; add a title row such as CALLS,PUTS");
    }
  }
  paired.header.emplace_back("type");
  if (convincing) record_layout = paired;
}

}  // namespace

char find_delimiter(std::string_view start, const BookSettings& settings) {
  char best = ',';
  std::size_t most = 0;
  for (const char delimiter : {',', ';', '\t', '|'}) {
    const std::size_t fields =
        find_header(CsvReader::preview(start, delimiter, most_title_rows + 1), settings).fields;
    if (fields > most) best = delimiter;
    most = std::max(most, fields);
  }
  return best;
}

RecordLayout find_record_layout(const CsvBlock& start, const BookSettings& settings) {
  RecordLayout record_layout{.header_record = find_header(start, settings).record};
  const CsvBlock::Record header = start[record_layout.header_record];
  record_layout.record_cells = header.size();
  for (std::size_t cell = 0; cell < header.size(); ++cell)
    record_layout.header.emplace_back(header[cell]);
  record_layout.sides.push_back({std::vector<std::size_t>(header.size()), {}});
  std::iota(record_layout.sides[0].cells.begin(), record_layout.sides[0].cells.end(), 0);
  split_sides(record_layout, left_side(start, record_layout.header_record));
  return record_layout;
}

}  // namespace clproof
