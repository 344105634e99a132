#include "pricing.hpp"

#include "core/base/text.hpp"
#include "observer.hpp"
#include "options/books/book_results.hpp"
#include "text.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

namespace nb = nanobind;

namespace clproof::options {
namespace {

std::vector<std::string_view> option_names(bool solve_for_vol) {
  std::vector<std::string_view> names;
  for (const BookOption& option : book_options(solve_for_vol)) names.push_back(option.name);
  return names;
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

nb::dict book_columns(LoadedBook& all, bool solved) {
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
  for (std::size_t index = 0; index < all.result_names.size(); ++index) {
    add_array<double>(columns, all.result_names[index], all.results.columns[index]);
  }
  std::vector<std::string> statuses;
  statuses.reserve(all.results.statuses.size());
  for (const Status status : all.results.statuses) statuses.emplace_back(name_of(status));
  for (const RowError& error : all.rows.errors) statuses[error.row] = status_of(error);
  columns["status"] = statuses;
  return columns;
}

// Given a pricer, it reads quotes and finds their vols.
nb::tuple read_book(const nb::bytes& path, const NamedTexts& options, Pricer* pricer,
                    bool imply_forward, bool bid_ask_vols) {
  BookSettings settings = book_settings(options, pricer != nullptr);
  settings.imply_forward = imply_forward;
  const std::string name(path.c_str(), path.size());
  LoadedBook all;
  interruptibly(true, [&](const Control& control) {
    Book book(name, settings);
    if (pricer == nullptr) {
      all = load_inputs(book, control);
    } else {
      Valuer valuer(*pricer, {.solve_for_vol = true, .bid_ask_vols = bid_ask_vols}, true);
      all = load_results(book, valuer, control);
    }
  });
  return nb::make_tuple(book_columns(all, pricer != nullptr), python_texts(all.notices.warnings),
                        python_texts(all.notices.notes));
}

}  // namespace

void define_books(nb::module_& module) {
  module.def("book_options", option_names);
  module.def("read_book", read_book, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg());
}

}  // namespace clproof::options
