#include "options/books/inference.hpp"

#include <clproof/error.hpp>
#include "core/base/text.hpp"
#include "options/books/cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

namespace clproof::options {

std::vector<std::string_view> filled_cells(const RecordLayout& layout, const CsvBlock& rows,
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

bool has_empty_cells(const RecordLayout& layout, const CsvBlock& rows, std::size_t column) {
  return filled_cells(layout, rows, column).size() < rows.size() * layout.sides.size();
}

bool is_clproof_result(const RecordLayout& layout, const CsvBlock& rows, std::size_t column) {
  const std::string& name = layout.header[column];
  if (layout.header.back() != "status" ||
      (name != "price" && name != "implied_vol" && name != "implied_forward"))
    return false;
  return std::ranges::all_of(filled_cells(layout, rows, column), [](std::string_view cell) {
    return parse_number<double>(cell).has_value();
  });
}

HeaderColumns::HeaderColumns(const RecordLayout& layout, const CsvBlock& rows,
                             const BookSettings& settings)
    : layout_(layout), rows_(rows), settings_(settings), matches_(layout_.header.size()) {
  for (const std::string& header : layout.header) names_.push_back(normalise_header(header));
  std::vector<std::string> unknown = settings.ignored;
  for (std::size_t column = 0; column < layout_.header.size(); ++column) {
    std::erase_if(unknown, [&](const std::string& name) { return has_name(column, name); });
    if (is_excluded(column)) continue;
    matches_[column] = match_by_vendor(column);
    if (!matches_[column]) matches_[column] = match_by_name(column);
  }
  if (!unknown.empty()) {
    throw InputError(fmt::format("--ignore: the book has no column {}; its header is {}",
                                 quote(unknown[0]), quoted_header()));
  }
}

bool HeaderColumns::has_name(std::size_t column, const std::optional<std::string>& header) const {
  return header && is_same_header(*header, layout_.header[column]);
}

bool HeaderColumns::is_excluded(std::size_t column) const {
  return std::ranges::any_of(
             all_fields(),
             [&](Field field) { return has_name(column, settings_.headers[field]); }) ||
         std::ranges::any_of(settings_.ignored,
                             [&](const std::string& name) { return has_name(column, name); }) ||
         layout_.vendor.ignores(names_[column]);
}

bool HeaderColumns::plausible(Field field, std::size_t column) const {
  // 0 and 1 flag a morning settlement only under a header such as "AM"; elsewhere they are prices.
  const bool flags = names_[column].starts_with("am");
  return std::ranges::any_of(filled_cells(layout_, rows_, column), [&](std::string_view cell) {
    if (field == Field::type) return parse_option_type(cell, settings_.type_words).has_value();
    if (field == Field::style) return looks_like_style(cell);
    if (field == Field::settlement)
      return parse_settlement(cell, {}) && (flags || !looks_like_number(cell));
    if (field == Field::underlying || field == Field::root) return !parse_symbol(cell);
    if (field == Field::symbol) return parse_symbol(cell).has_value();
    if (field == Field::clock) return parse_clock_time(cell).has_value();
    if (is_date(field)) return looks_like_date(cell);
    return looks_like_number(cell);
  });
}

bool HeaderColumns::has_other(Field field, std::size_t than) const {
  for (std::size_t column = 0; column < layout_.header.size(); ++column) {
    const auto found = match_header(layout_.header[column]);
    if (found && !found->weak && found->field == field &&
        (field != Field::symbol || plausible(field, column)) && names_[column] != names_[than]) {
      return true;
    }
  }
  return false;
}

// "Vol" is volume beside a column of implied vols, or as whole numbers beside a market's quotes.
bool HeaderColumns::is_volume(std::size_t column) const {
  if (has_other(Field::vol, column)) return true;
  if (settings_.units[Field::vol] || header_says_percent(layout_.header[column])) return false;
  const auto cells = filled_cells(layout_, rows_, column);
  const auto is_count = [](std::string_view cell) {
    const auto value = parse_formatted_number(cell, DecimalMark::point);
    return value && *value == std::floor(*value) && cell.find_first_of(".%") == std::string::npos;
  };
  return (has_other(Field::bid, column) || has_other(Field::last, column)) &&
         std::all_of(cells.begin(), cells.end(), is_count);
}

bool HeaderColumns::is_one_snapshot(std::size_t column) const {
  std::set<double> moments;
  for (const std::string_view cell : filled_cells(layout_, rows_, column)) {
    if (const auto date = parse_date(cell, {})) moments.insert(Market{}.moment_of(*date).on_clock);
  }
  return moments.empty() || *moments.rbegin() - *moments.begin() <= 3600;
}

std::optional<HeaderMatch> HeaderColumns::match_by_vendor(std::size_t column) const {
  const std::string& name = names_[column];
  auto found = layout_.vendor.match(name);
  if (!found || (name == layout_.vendor.snapshot_time && !is_one_snapshot(column)))
    return std::nullopt;
  const auto by_name = match_header(layout_.header[column]);
  found->weak = !by_name || by_name->weak || by_name->field != found->field;
  return found;
}

std::optional<HeaderMatch> HeaderColumns::match_by_name(std::size_t column) const {
  auto found = match_header(layout_.header[column]);
  const std::string& name = names_[column];
  if (name == "impliedforward" && is_clproof_result(layout_, rows_, column))
    return HeaderMatch{Field::implied_forward, 0};
  if (!found) return found;
  if (name == "maturity" && plausible(Field::expiry, column)) found = {Field::expiry, found->rank};
  if (name == "time" && plausible(Field::clock, column)) found = {Field::clock, found->rank};
  // Beside a currency's domestic rate "rd", "rf" is its foreign rate.
  if (name == "rf" && std::ranges::count(names_, "rd") > 0) found->field = Field::dividend;
  if (name == "vol" && is_volume(column)) return std::nullopt;
  // Beside contracts' symbols, that date is a dividend's.
  if (name == "exdate" && has_other(Field::symbol, column)) return std::nullopt;
  // Under these headers, words with no digits name the underlying, and not its price or a contract.
  if (name == "underlying" || name == "stock" || name == "symbol" || name == "ticker") {
    const auto cells = filled_cells(layout_, rows_, column);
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
  enum class Priority { clproof_result, by_vendor, by_name, weak, unreadable };
  std::vector<std::tuple<Priority, std::size_t, std::size_t>> ranked;
  const std::optional<std::string>& chosen = settings_.headers[field];
  for (std::size_t column = 0; column < layout_.header.size(); ++column) {
    const auto& found = matches_[column];
    if (has_name(column, chosen)) ranked.emplace_back(Priority::by_name, 0, column);
    if (chosen || !found || found->field != field || !found->usable) continue;
    if (found->weak && settings_.values[field]) continue;
    Priority priority = found->weak ? Priority::weak : Priority::by_name;
    if (found->by_vendor) priority = Priority::by_vendor;
    if (field == Field::vol && is_clproof_result(layout_, rows_, column))
      priority = Priority::clproof_result;
    if (!plausible(field, column)) {
      // A column with the field's own name is taken even if unreadable, so its rows say why.
      const bool exact = names_[column] == name_of(field) && field != Field::date;
      const bool empty = !found->weak && filled_cells(layout_, rows_, column).empty();
      if (needs_plausible_cells(field) || (!exact && !empty)) continue;
      priority = Priority::unreadable;
    }
    ranked.emplace_back(priority, found->rank, column);
  }
  if (chosen && ranked.empty()) {
    throw InputError(fmt::format("--column {}: the book has no column {}; its header is {}",
                                 name_of(field), quote(*chosen), quoted_header()));
  }
  std::sort(ranked.begin(), ranked.end());
  std::vector<std::size_t> columns;
  for (const auto& [priority, rank, column] : ranked) {
    // Only columns of equal priority leave a choice.
    if (priority == std::get<Priority>(ranked[0])) columns.push_back(column);
  }
  return columns;
}

std::string HeaderColumns::quoted_header() const {
  // The header is not cut short, as the user must pick a column from it.
  return "'" + printable(fmt::format("{}", fmt::join(layout_.header, ","))) + "'";
}

}  // namespace clproof::options
