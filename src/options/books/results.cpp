#include "options/books/results.hpp"

#include <clproof/error.hpp>
#include "core/base/lists.hpp"
#include "core/base/text.hpp"
#include "options/books/chains/assumptions.hpp"

namespace clproof::options {
namespace {

void add_bid_ask_vols(const Rows& rows, Valuer& valuer, ResultTable& results) {
  const std::vector<double>& bids = rows.market.bid;
  for (std::vector<double> quotes : {bids, rows.market.ask}) {
    for (const RowError& error : rows.errors) quotes[error.row] = NAN;
    results.columns.push_back(valuer.vols_of(rows.table, quotes));
  }
  results.columns.push_back(transformed(bids, [](double bid) { return bid == 0 ? 1.0 : 0.0; }));
}

std::size_t vols_from_zero_bids(const Rows& rows, const ResultTable& results) {
  std::size_t count = 0;
  for (std::size_t row = 0; row < rows.market.bid.size(); ++row) {
    count += rows.market.bid[row] == 0 && results.statuses[row] == Status::ok ? 1 : 0;
  }
  return count;
}

}  // namespace

std::vector<std::string> result_names(const Book& book, const Valuer& valuer) {
  std::vector<std::string> names = valuer.column_names();
  if (may_imply_forwards(book.schema())) names.emplace_back("implied_forward");
  if (valuer.request().bid_ask_vols) {
    if (!book.schema().knows(Field::bid) || !book.schema().knows(Field::ask)) {
      throw InputError(
          "--bid-ask-vols needs a bid and an ask; name them with --column bid=HEADER and "
          "--column ask=HEADER");
    }
    names.insert(names.end(), {"bid_vol", "ask_vol", "zero_bid"});
  }
  return names;
}

void stream_results(Book& book, Valuer& valuer, const ResultWork& work, const Control& control) {
  const ValuationRequest& request = valuer.request();
  const bool implies = may_imply_forwards(book.schema());
  std::size_t zero_bids = 0;
  const auto value = [&](BookBlock& block) -> Delivery {
    Rows& rows = block.rows;
    ResultTable results = valuer.value(rows.table);
    if (implies) results.columns.push_back(std::move(rows.market.implied_forward));
    if (request.bid_ask_vols) add_bid_ask_vols(rows, valuer, results);
    const std::size_t zeros = vols_from_zero_bids(rows, results);
    return [&, zeros, deliver = work(block, results)] {
      zero_bids += zeros;
      deliver();
    };
  };
  book.stream(&valuer.chain_pricer(), value, control);
  if (zero_bids > 0 && !request.bid_ask_vols && book.schema().has(Field::bid)) {
    book.notices().note(
        "{} with a bid of 0 took half the ask as the quote; --bid-ask-vols marks them",
        count_of(zero_bids, "row"));
  }
}

LoadedBook load_inputs(Book& book, Pricer* pricer, const TextColumns& kept,
                       const Control& control) {
  LoadedBook all{.other_columns = kept};
  std::string first_error;
  const auto keep = [&](BookBlock& block) -> Delivery {
    return [&, part = std::move(block)] {
      if (first_error.empty() && !part.rows.errors.empty()) {
        const BadRow bad =
            describe_error(part.rows.errors.front(), part.rows, book.schema(), part.records);
        first_error = fmt::format("line {}: {}", bad.line, bad.reason);
      }
      all.add(book.schema(), part);
    };
  };
  book.stream(pricer, keep, control);
  for (const RowError& error : all.rows.errors) all.rows.table.spot[error.row] = NAN;
  all.notices = book.notices();
  if (!book.schema().has_type())
    all.notices.warn(
        "the book has no type, so price and greeks will take calls; --type says which");
  if (!first_error.empty()) {
    all.notices.warn("{} of {} could not be read, and have a spot of NaN; {}",
                     all.rows.errors.size(), count_of(all.rows.size(), "row"), first_error);
  }
  return all;
}

LoadedBook load_results(Book& book, Valuer& valuer, const TextColumns& kept,
                        const Control& control) {
  LoadedBook all{.other_columns = kept, .result_names = result_names(book, valuer)};
  all.results.columns.resize(all.result_names.size());
  const auto keep = [&](BookBlock& block, ResultTable& results) -> Delivery {
    return [&, block = std::move(block), part = std::move(results)] {
      all.add(book.schema(), block);
      for (std::size_t index = 0; index < part.columns.size(); ++index)
        append(all.results.columns[index], part.columns[index]);
      append(all.results.statuses, part.statuses);
    };
  };
  stream_results(book, valuer, keep, control);
  all.notices = book.notices();
  return all;
}

void LoadedBook::add(const Schema& schema, const BookBlock& block) {
  rows.append(block.rows);
  for (auto& [column, cells] : other_columns) {
    for (std::size_t index = 0; index < block.records.size(); ++index) {
      for (const Side& side : schema.layout.sides)
        cells.emplace_back(side.cell(block.records[index], column));
    }
  }
}

}  // namespace clproof::options
