#include "pricing.hpp"

#include <clproof/error.hpp>
#include "core/base/text.hpp"
#include "gil.hpp"
#include "options/books/book_results.hpp"
#include "text.hpp"

#include <fmt/core.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

namespace nb = nanobind;

namespace clproof::options {
namespace {

using NamedTexts = std::vector<std::pair<std::string, std::string>>;

std::vector<std::string_view> option_names(bool solve_for_vol) {
  std::vector<std::string_view> names;
  for (const BookOption& option : book_options(solve_for_vol)) names.push_back(option.name);
  return names;
}

BookSettings settings_of(const NamedTexts& given, bool solve_for_vol) {
  BookSettings settings{.solve_for_vol = solve_for_vol};
  for (const BookOption& option : book_options(solve_for_vol)) {
    if (!option.repeats &&
        std::ranges::count(given, option.name, &NamedTexts::value_type::first) > 1)
      throw InputError(fmt::format("{} takes one value for the whole book", option.name));
    for (const auto& [name, text] : given) {
      try {
        if (name == option.name) option.take(settings, text);
      } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", name, error.what()));
      }
    }
  }
  return settings;
}

// A book's rows and what was found for them.
struct Contents {
  Rows rows;
  std::vector<std::string> names;
  ResultTable results;
};

void read_quotes(Book& book, Valuer& valuer, const Control& control, Contents& all) {
  all.names = result_names(book, valuer);
  all.results.columns.resize(all.names.size());
  const auto keep = [&](BookBlock& block, ResultTable& results) -> Delivery {
    return [&, rows = block.rows, part = results] {
      all.rows.append(rows);
      for (std::size_t index = 0; index < part.columns.size(); ++index) {
        std::ranges::copy(part.columns[index], std::back_inserter(all.results.columns[index]));
      }
      std::ranges::copy(part.statuses, std::back_inserter(all.results.statuses));
    };
  };
  StageTimes stages;
  stream_results(book, valuer, keep, control, stages);
}

// With no status column to say why a row is NaN, a warning says it of the first.
void read_inputs(Book& book, const Control& control, Contents& all) {
  std::string first;
  const auto keep = [&](BookBlock& block) -> Delivery {
    std::string reason;
    if (!block.rows.errors.empty()) {
      const RowError& error = block.rows.errors.front();
      const std::vector<Side>& sides = book.schema().layout.sides;
      const CsvBlock::Record record = block.records[error.row / sides.size()];
      reason = fmt::format("line {}: {}", record.line(),
                           explain(error, book.schema(), record, sides[error.row % sides.size()]));
    }
    return [&, reason, rows = std::move(block.rows)] {
      all.rows.append(rows);
      if (first.empty()) first = reason;
    };
  };
  StageTimes stages;
  book.stream(keep, control, stages);
  if (!book.schema().typed()) {
    book.notices().warnings.emplace_back(
        "the book has no type, so price and greeks will take calls; --type says which");
  }
  if (first.empty()) return;
  book.notices().warnings.push_back(
      fmt::format("{} of {} could not be read, and have a spot of NaN; {}", all.rows.errors.size(),
                  count_of(all.rows.size(), "row"), first));
}

template <class Stored, class T>
void add_array(nb::dict& columns, std::string_view name, std::vector<T>& values) {
  if (values.empty()) return;
  auto* kept = new std::vector<T>(std::move(values));
  const nb::capsule owner(kept,
                          [](void* old) noexcept { delete static_cast<std::vector<T>*>(old); });
  columns[nb::cast(name)] = nb::ndarray<nb::numpy, Stored>(kept->data(), {kept->size()}, owner);
}

nb::list python_texts(const std::vector<std::string>& texts) {
  nb::list list;
  for (const std::string& text : texts) list.append(python_text(text));
  return list;
}

nb::dict columns_of(Contents& all, bool solved) {
  nb::dict columns;
  OptionTable& table = all.rows.table;
  MarketData& market = all.rows.market;
  if (!market.underlying.empty()) {
    for (std::string& name : market.underlying) name = printable(name);
    columns["underlying"] = python_texts(market.underlying);
  }
  add_array<std::int8_t>(columns, "type", table.type);
  add_array<std::int8_t>(columns, "style", table.style);
  for (const auto& [name, values] : {std::pair("date", &market.valued_at),
                                     {"expiry", &market.expires_at},
                                     {"spot", &table.spot},
                                     {"strike", &table.strike},
                                     {"time", &table.time},
                                     {"rate", &table.rate},
                                     {"dividend", &table.dividend},
                                     {"bid", &market.bid},
                                     {"ask", &market.ask},
                                     {solved ? "quote" : "vol", &table.vol},
                                     {"stated_vol", &market.stated_vol}}) {
    add_array<double>(columns, name, *values);
  }
  columns["on_forward"] = table.on_forward;
  if (!solved) return columns;
  for (std::size_t index = 0; index < all.names.size(); ++index) {
    add_array<double>(columns, all.names[index], all.results.columns[index]);
  }
  std::vector<std::string> statuses;
  statuses.reserve(all.results.statuses.size());
  for (const Status status : all.results.statuses) statuses.emplace_back(name_of(status));
  for (const RowError& error : all.rows.errors) statuses[error.row] = status_of(error);
  columns["status"] = statuses;
  return columns;
}

// With a pricer it reads quotes, and finds their vols.
nb::tuple read_book(const nb::bytes& path, const NamedTexts& options, Pricer* pricer,
                    bool imply_forward, bool bid_ask_vols) {
  BookSettings settings = settings_of(options, pricer != nullptr);
  settings.imply_forward = imply_forward;
  const std::string name(path.c_str(), path.size());
  Contents all;
  Notices notices;
  interruptibly(true, [&](const Control& control) {
    Book book(name, settings);
    if (pricer == nullptr) {
      read_inputs(book, control, all);
    } else {
      Valuer valuer(*pricer, {.solve_for_vol = true, .bid_ask_vols = bid_ask_vols}, true);
      read_quotes(book, valuer, control, all);
    }
    notices = book.notices();
  });
  return nb::make_tuple(columns_of(all, pricer != nullptr), python_texts(notices.warnings),
                        python_texts(notices.notes));
}

}  // namespace

void define_books(nb::module_& module) {
  module.def("book_options", option_names);
  module.def("read_book", read_book, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg());
}

}  // namespace clproof::options
