#include "options/books/market_file.hpp"

#include <clproof/error.hpp>
#include "options/books/cell_reader.hpp"
#include "options/csv/gzip.hpp"

namespace clproof::options {
namespace {

constexpr std::size_t max_market_mib = 256;

bool is_key(Field field) { return is_date(field) || field >= Field::root; }

}  // namespace

MarketFile::MarketFile(const std::filesystem::path& path, const BookSettings& settings) {
  BookSettings own{.units = settings.units,
                   .decimal_mark = settings.decimal_mark,
                   .date_order = settings.date_order,
                   .is_market_file = true};
  GzipInput file(path);
  name_ = file.name();
  std::string text = read_start(file);
  const char delimiter = find_delimiter(text, own);
  CsvReader reader(std::move(text), file, delimiter);
  records_ = reader.next(SIZE_MAX, max_market_mib << 20U);
  try {
    if (!reader.ended())
      throw InputError(fmt::format("it is over {} MiB, which is the limit", max_market_mib));
    if (records_.size() < 2) throw InputError("it needs a header and a row");
    schema_ = infer_schema(records_, delimiter, own);
    if (std::ranges::none_of(all_fields(), [&](Field field) { return gives(field); }))
      throw InputError("none of its headers is a field such as spot, rate or dividend");
    index_records();
  } catch (const InputError& error) {
    throw InputError(fmt::format("--market {}: {}", name_, error.what()));
  }
}

bool MarketFile::gives(Field field) const { return schema_.has(field) && !is_key(field); }

MarketFile::Key MarketFile::key_of(CellReader& row) const {
  // A date that cannot be read gives 0, as a NaN has no place in a map.
  return {schema_.names_underlyings() ? underlying_key(row.underlying()) : "",
          schema_.has(Field::date) ? std::fmax(row.valuation_date().day(), 0) : 0,
          schema_.has(Field::expiry) ? std::fmax(row.expiry().day(), 0) : 0};
}

void MarketFile::index_records() {
  records_.drop_records([&](std::size_t index) {
    return index <= schema_.layout.header_record ||
           kind_of(records_[index], schema_.layout) != RecordKind::row;
  });
  CellReader row(schema_);
  CellReader first(schema_);
  for (std::size_t index = 0; index < records_.size(); ++index) {
    row.start(records_[index], schema_.layout.sides[0]);
    if (is_ragged(schema_, records_[index])) row.fail(RowError::Kind::ragged, Field::type);
    const std::size_t earliest = index_.emplace(key_of(row), index).first->second;
    first.start(records_[earliest], schema_.layout.sides[0]);
    for (const Field field : all_fields()) {
      if (!gives(field)) continue;
      const double value = is_number(field) && !is_missing(row.cell(field)) ? row.number(field) : 0;
      if (is_fraction(field) && !schema_.sources[field].unit_is_stated &&
          may_be_percent(field, value, row.cell(field)))
        row.fail(RowError::Kind::ambiguous_unit, field);
      if (row.cell(field) == first.cell(field)) continue;
      throw InputError(fmt::format(
          "lines {} and {} differ under {}, but not in their underlying, day or expiry",
          records_[earliest].line(), records_[index].line(), schema_.quoted_header(field)));
    }
    if (const auto& error = row.error()) {
      throw InputError(
          fmt::format("line {}: {}", records_[index].line(),
                      explain(*error, schema_, records_[index], schema_.layout.sides[0])));
    }
  }
}

void MarketFile::require_keys(const Schema& book) const {
  const auto require = [&](Field field, bool is_used, bool is_known) {
    if (!is_used || is_known) return;
    throw InputError(fmt::format(
        "--market {0} is joined on the {1}, which the book lacks; give {2}--column {1}=HEADER",
        name_, name_of(field), is_date(field) ? fmt::format("--{} or ", name_of(field)) : ""));
  };
  require(Field::underlying, schema_.names_underlyings(), book.names_underlyings());
  require(Field::date, schema_.has(Field::date), book.knows(Field::date));
  require(Field::expiry, schema_.has(Field::expiry),
          book.knows(Field::expiry) || book.has(Field::symbol));
}

CsvBlock::Record MarketFile::find(CellReader& row) const {
  const auto found = index_.find(key_of(row));
  return found == index_.end() ? CsvBlock::Record() : records_[found->second];
}

}  // namespace clproof::options
