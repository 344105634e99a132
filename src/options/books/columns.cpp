#include "options/books/columns.hpp"

#include <clproof/error.hpp>
#include "core/base/text.hpp"
#include "options/books/cells.hpp"
#include "options/books/symbols.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

namespace clproof::options {

std::vector<std::string_view> sample_of(const RecordLayout& layout, const CsvBlock& rows,
                                        std::size_t column) {
  std::vector<std::string_view> cells;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    for (const Side& side : layout.sides) {
      const std::string_view cell = side.cell(rows[index], column);
      if (!is_missing(cell)) cells.push_back(cell);
    }
  }
  return cells;
}

bool is_earlier_result(const RecordLayout& layout, const CsvBlock& rows, std::size_t column) {
  const std::string& name = layout.header[column];
  if (layout.header.back() != "status" ||
      (name != "price" && name != "implied_vol" && name != "implied_forward"))
    return false;
  return std::ranges::all_of(sample_of(layout, rows, column), [](std::string_view cell) {
    return parse_number<double>(cell).has_value();
  });
}

HeaderColumns::HeaderColumns(const RecordLayout& layout, const CsvBlock& rows,
                             const BookSettings& settings)
    : layout_(layout), rows_(rows), settings_(settings), matches_(layout_.header.size()) {
  std::vector<std::string> unknown = settings.ignored;
  for (std::size_t column = 0; column < layout_.header.size(); ++column) {
    std::erase_if(unknown, [&](const std::string& name) { return is_headed(column, name); });
    if (is_set_aside(column)) continue;
    matches_[column] = match_by_vendor(column);
    if (!matches_[column]) matches_[column] = match_by_words(column);
  }
  if (!unknown.empty()) {
    throw InputError(fmt::format("--ignore: the book has no column {}; its header is {}",
                                 quote(unknown[0]), quoted_header()));
  }
}

bool HeaderColumns::is_headed(std::size_t column, const std::optional<std::string>& header) const {
  return header && is_same_header(*header, layout_.header[column]);
}

bool HeaderColumns::is_set_aside(std::size_t column) const {
  return std::ranges::any_of(
             all_fields(),
             [&](Field field) { return is_headed(column, settings_.headers[field]); }) ||
         std::ranges::any_of(settings_.ignored,
                             [&](const std::string& name) { return is_headed(column, name); }) ||
         layout_.vendor.ignores(normalise_header(layout_.header[column]));
}

bool HeaderColumns::plausible(Field field, std::size_t column) const {
  // Only beside such a header do 0 and 1 tell of the morning; elsewhere they are prices.
  const bool flags = normalise_header(layout_.header[column]).starts_with("am");
  return std::ranges::any_of(sample_of(layout_, rows_, column), [&](std::string_view cell) {
    if (field == Field::type) return parse_option_type(cell, settings_.type_words).has_value();
    if (field == Field::style) return looks_like_style(cell);
    if (field == Field::settlement)
      return parse_settlement(cell, {}) && (flags || !looks_like_number(cell));
    if (field == Field::underlying || field == Field::root) return !parse_symbol(cell);
    if (field == Field::symbol) return parse_symbol(cell).has_value();
    if (field == Field::clock) return parse_typed_time(cell).has_value();
    if (is_date(field)) return looks_like_date(cell);
    return looks_like_number(cell);
  });
}

bool HeaderColumns::has_other(Field field, std::size_t than) const {
  for (std::size_t column = 0; column < layout_.header.size(); ++column) {
    const auto found = match_header(layout_.header[column]);
    if (found && !found->weak && found->field == field &&
        (field != Field::symbol || plausible(field, column)) &&
        normalise_header(layout_.header[column]) != normalise_header(layout_.header[than])) {
      return true;
    }
  }
  return false;
}

bool HeaderColumns::has_header(std::string_view normalised) const {
  return std::any_of(layout_.header.begin(), layout_.header.end(),
                     [&](const std::string& name) { return normalise_header(name) == normalised; });
}

// "Vol" is volume beside a column of implied vols, or as whole numbers beside a market's quotes.
bool HeaderColumns::is_volume(std::size_t column) const {
  if (has_other(Field::vol, column)) return true;
  if (settings_.units[Field::vol] || header_says_percent(layout_.header[column])) return false;
  const auto cells = sample_of(layout_, rows_, column);
  const auto is_count = [](std::string_view cell) {
    const auto value = parse_typed_number(cell, DecimalMark::point);
    return value && *value == std::floor(*value) && cell.find_first_of(".%") == std::string::npos;
  };
  return (has_other(Field::bid, column) || has_other(Field::last, column)) &&
         std::all_of(cells.begin(), cells.end(), is_count);
}

bool HeaderColumns::is_one_snapshot(std::size_t column) const {
  std::set<double> moments;
  for (const std::string_view cell : sample_of(layout_, rows_, column)) {
    if (const auto date = parse_typed_date(cell, {}))
      moments.insert(Market{}.moment_of(*date).on_clock);
  }
  return moments.empty() || *moments.rbegin() - *moments.begin() <= 3600;
}

std::optional<HeaderMatch> HeaderColumns::match_by_vendor(std::size_t column) const {
  const std::string name = normalise_header(layout_.header[column]);
  auto found = layout_.vendor.match(name);
  if (!found || (name == layout_.vendor.snapshot_time && !is_one_snapshot(column)))
    return std::nullopt;
  const auto by_words = match_header(layout_.header[column]);
  found->weak = !by_words || by_words->weak || by_words->field != found->field;
  return found;
}

std::optional<HeaderMatch> HeaderColumns::match_by_words(std::size_t column) const {
  auto found = match_header(layout_.header[column]);
  const std::string name = normalise_header(layout_.header[column]);
  if (name == "impliedforward" && is_earlier_result(layout_, rows_, column))
    return HeaderMatch{Field::implied_forward, 0};
  if (!found) return found;
  if (name == "maturity" && plausible(Field::expiry, column)) found = {Field::expiry, found->rank};
  if (name == "time" && plausible(Field::clock, column)) found = {Field::clock, found->rank};
  // A currency's foreign rate, beside its domestic one.
  if (name == "rf" && has_header("rd")) found->field = Field::dividend;
  if (name == "vol" && is_volume(column)) return std::nullopt;
  // Beside contracts' symbols, that date is a dividend's.
  if (name == "exdate" && has_other(Field::symbol, column)) return std::nullopt;
  // Words with no digits under these name the underlying, and not its price or a contract.
  if (name == "underlying" || name == "stock" || name == "symbol" || name == "ticker") {
    const auto cells = sample_of(layout_, rows_, column);
    const auto with_digits = std::ranges::count_if(cells, [](std::string_view cell) {
      return cell.find_first_of("0123456789") != std::string::npos;
    });
    if (2 * with_digits < std::ssize(cells) && !plausible(found->field, column))
      found->field = Field::underlying;
  }
  if (settings_.scales[found->field]) found->usable = true;
  return found;
}

std::vector<std::size_t> HeaderColumns::candidates_for(Field field) const {
  enum class Standing { earlier_result, by_vendor, by_words, weak, unreadable };
  std::vector<std::tuple<Standing, std::size_t, std::size_t>> ranked;
  for (std::size_t column = 0; column < layout_.header.size(); ++column) {
    const auto& found = matches_[column];
    if (is_headed(column, settings_.headers[field]))
      ranked.emplace_back(Standing::by_words, 0, column);
    if (settings_.headers[field] || !found || found->field != field || !found->usable) continue;
    if (found->weak && settings_.values[field]) continue;
    Standing standing = found->weak ? Standing::weak : Standing::by_words;
    if (found->by_vendor) standing = Standing::by_vendor;
    if (field == Field::vol && is_earlier_result(layout_, rows_, column))
      standing = Standing::earlier_result;
    if (!plausible(field, column)) {
      // A column with the field's own name is taken even if unreadable, so its rows say why.
      const bool exact =
          normalise_header(layout_.header[column]) == name_of(field) && field != Field::date;
      const bool empty = !found->weak && sample_of(layout_, rows_, column).empty();
      if (is_known_by_cells(field) || (!exact && !empty)) continue;
      standing = Standing::unreadable;
    }
    ranked.emplace_back(standing, found->rank, column);
  }
  if (settings_.headers[field] && ranked.empty()) {
    throw InputError(fmt::format("--column {}: the book has no column {}; its header is {}",
                                 name_of(field), quote(*settings_.headers[field]),
                                 quoted_header()));
  }
  std::sort(ranked.begin(), ranked.end());
  std::vector<std::size_t> columns;
  for (const auto& [standing, rank, column] : ranked) {
    // Only columns of equal standing leave a choice.
    if (standing == std::get<Standing>(ranked[0])) columns.push_back(column);
  }
  return columns;
}

std::string HeaderColumns::quoted_header() const {
  // In full, as the user must pick a column from it.
  return "'" + printable(fmt::format("{}", fmt::join(layout_.header, ","))) + "'";
}

}  // namespace clproof::options
