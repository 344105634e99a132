#pragma once

#include "options/books/cells.hpp"
#include "options/books/fields.hpp"
#include "options/csv/numbers.hpp"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace clproof::options {

enum class Unit { fraction, percent };

/// What a user says about a book, beyond the file.
struct BookSettings {
  /// Whether vols are to be found from quotes, not prices from vols.
  bool solve_for_vol = false;
  /// Values as typed, for every row. Where `headers` names a column, they only fill its gaps.
  PerField<std::optional<std::string>> values;
  /// The header to take a field from.
  PerField<std::optional<std::string>> headers;
  /// Headers of columns that are not to be read.
  std::vector<std::string> ignored;
  PerField<std::optional<Unit>> units;
  /// Factors for a column's values.
  PerField<std::optional<double>> scales;
  std::optional<DecimalMark> decimal_mark;
  std::optional<DateOrder> date_order;
  std::optional<TimeZone> time_zone;
  /// The type on the left, where calls and puts stand side by side.
  std::optional<OptionType> left_side;
  TypeWords type_words;
  std::optional<bool> premium_in_coin;
  /// By default, forwards come from the quotes unless the carry is stated.
  std::optional<bool> imply_forward;
  std::vector<std::filesystem::path> market_files;
  /// Whether this is one of those files, which needs no field and holds no options.
  bool is_market_file = false;

  bool ignores(std::string_view header) const {
    return std::ranges::any_of(ignored, std::bind_front(is_same_header, header));
  }
};

/// One setting: a flag of the command, and a keyword in Python.
struct BookOption {
  /// The flag, without its leading dashes.
  std::string_view name;
  std::string_view placeholder;
  std::string_view help;
  /// Throws InputError if the text is not a value of this option.
  std::function<void(BookSettings&, const std::string&)> take;
  /// Whether each use adds to the earlier ones.
  bool repeats = false;
};

/// The options for pricing, or for finding vols.
std::vector<BookOption> book_options(bool solve_for_vol);

using NamedTexts = std::vector<std::pair<std::string, std::string>>;

/// Applies options, given by name. Throws InputError for a wrong or a repeated value.
BookSettings book_settings(const NamedTexts& given, bool solve_for_vol);

}  // namespace clproof::options
