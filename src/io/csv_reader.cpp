#include "io/csv_reader.hpp"

#include <clproof/error.hpp>
#include "base/text.hpp"

#include <csv.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace clproof {
namespace {

constexpr unsigned char lenient = CSV_REPALL_NL | CSV_EMPTY_IS_NULL;
constexpr std::string_view open_quote =
    "opens a quote that is never closed; close it, or double it";
constexpr std::size_t slice_bytes = 4096;
constexpr std::size_t read_bytes = std::size_t{1} << 18U;

}  // namespace

CsvBlock::Record CsvBlock::operator[](std::size_t index) const {
  const Extent& extent = extents_[index];
  Record record;
  record.text_ = text_.data();
  record.bounds_ = &bounds_[extent.first_cell];
  record.size_ = extent.cells;
  record.line_ = extent.line;
  return record;
}

// Collects libcsv's callbacks. They record a fault, since exceptions must not cross the C library.
class CsvReader::Parser {
 public:
  explicit Parser(char delimiter) : delimiter_(delimiter) {
    csv_init(&state_, lenient);
    csv_set_delim(&state_, static_cast<unsigned char>(delimiter));
    csv_set_blk_size(&state_, std::size_t{1} << 16U);
    csv_set_space_func(&state_, [](unsigned char /*byte*/) { return 0; });  // Cells keep spaces.
  }
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser() { csv_free(&state_); }

  void feed(std::string_view bytes) {
    const std::uint64_t line_before = line_;
    fed_ += bytes.size();
    while (!bytes.empty()) {
      const std::string_view line =
          bytes.substr(0, std::min(bytes.find('\n'), bytes.size() - 1) + 1);
      bytes.remove_prefix(line.size());
      if (between_lines_ && split_if_plain(line)) continue;
      between_lines_ = false;
      parse(line);
      if (line.ends_with('\n') && !between_lines_) continue_record();
    }
    if (line_ != line_before) fed_at_line_ = fed_;
    if (fed_ - fed_at_line_ > longest_line) fail_too_long();
  }

  void finish() {
    csv_set_opts(&state_, CSV_STRICT | CSV_STRICT_FINI);
    if (csv_fini(&state_, on_cell, on_end, this) != 0) fail(open_quote);
  }

  /// The complete records; an unfinished one moves to the next block.
  CsvBlock take() {
    CsvBlock rest;
    rest.text_.reserve(block_.text_.size() + slice_bytes);
    rest.bounds_.reserve(block_.bounds_.size() + slice_bytes);
    const std::uint32_t start = block_.bounds_[first_cell_];
    rest.text_.append(block_.text_, start);
    for (std::size_t cell = first_cell_ + 1; cell < block_.bounds_.size(); ++cell) {
      rest.bounds_.push_back(block_.bounds_[cell] - start);
    }
    first_cell_ = 0;
    return std::exchange(block_, std::move(rest));
  }

  bool has(std::size_t records) const {
    const std::size_t bytes = block_.text_.size() + block_.bounds_.size();
    return block_.size() >= records || (block_.size() > 0 && bytes >= longest_line);
  }
  const std::string& fault() const { return fault_; }
  std::uint64_t fed() const { return fed_; }

 private:
  void parse(std::string_view bytes) {
    quotes_ += std::count(bytes.begin(), bytes.end(), '"');
    if (csv_parse(&state_, bytes.data(), bytes.size(), on_cell, on_end, this) == bytes.size())
      return;
    fail(csv_error(&state_) == CSV_EPARSE ? open_quote : csv_strerror(csv_error(&state_)));
  }

  // libcsv lets a stray quote run on to any later one, which would swallow the rows between. So a
  // line whose quotes are paired ends here, and a record that does go on must be well formed.
  void continue_record() {
    if (quotes_ % 2 == 0 && csv_get_opts(&state_) == lenient) {
      closing_ = true;
      parse("\"\n");
      closing_ = false;
    } else {
      csv_set_opts(&state_, lenient | CSV_STRICT);
    }
  }

  // libcsv makes a call for each byte, which a whole line with no quotes can do without.
  bool split_if_plain(std::string_view line) {
    if (!line.ends_with('\n')) return false;
    line.remove_suffix(line.ends_with("\r\n") ? 2 : 1);
    if (line.empty() || line.find('"') != std::string::npos ||
        line.find('\r') != std::string::npos) {
      return false;
    }
    for (std::size_t start = 0; start <= line.size();) {
      const std::size_t stop = std::min(line.find(delimiter_, start), line.size());
      add_cell(line.substr(start, stop - start));
      start = stop + 1;
    }
    end('\n');
    return true;
  }

  static void on_cell(void* text, std::size_t size, void* self) {
    static_cast<Parser*>(self)->add_cell({static_cast<const char*>(text), size});
  }

  void add_cell(std::string_view text) {
    block_.text_.append(closing_ ? trim(text) : text);
    block_.bounds_.push_back(static_cast<std::uint32_t>(block_.text_.size()));
    if (block_.bounds_.size() - first_cell_ == most_columns + 2) {
      fail(fmt::format("has over {} columns, which is the limit", most_columns));
    }
  }

  static void on_end(int terminator, void* self) { static_cast<Parser*>(self)->end(terminator); }

  void end(int terminator) {
    const auto cells = static_cast<std::uint32_t>(block_.bounds_.size() - 1 - first_cell_);
    const std::string_view text =
        std::string_view(block_.text_).substr(block_.bounds_[first_cell_]);
    if (text.size() + cells > longest_line + 1) fail_too_long();
    const bool ends_crlf = cells == 0 && terminator == '\n' && last_terminator_ == '\r';
    const std::uint64_t line = line_;
    last_terminator_ = terminator;
    if (std::exchange(quotes_, 0) > 0) csv_set_opts(&state_, lenient);
    between_lines_ = terminator == '\n';
    if (!ends_crlf) ++line_;
    for (std::size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1)) {
      ++line_;
    }
    if (trim(text).empty()) {
      block_.text_.resize(block_.bounds_[first_cell_]);
      block_.bounds_.resize(first_cell_ + 1);
    } else {
      block_.extents_.push_back({first_cell_, cells, line});
      first_cell_ += cells;
    }
  }

  void fail_too_long() {
    fail("is over 1 MiB long, which is the limit; look for a quote that is never closed");
  }

  void fail(std::string_view cause) {
    if (fault_.empty()) fault_ = fmt::format("line {} {}", line_, cause);
  }

  char delimiter_;
  csv_parser state_{};
  bool between_lines_ = true;
  bool closing_ = false;
  std::ptrdiff_t quotes_ = 0;
  CsvBlock block_;
  std::uint32_t first_cell_ = 0;
  std::uint64_t line_ = 1;
  std::uint64_t fed_ = 0;
  std::uint64_t fed_at_line_ = 0;
  int last_terminator_ = 0;
  std::string fault_;
};

CsvReader::CsvReader(std::string start, InputFile& file, char delimiter)
    : parser_(std::make_unique<Parser>(delimiter)), file_(file), pending_(std::move(start)) {}

CsvReader::~CsvReader() = default;

CsvBlock CsvReader::next(std::size_t records) {
  while (!ended_ && !parser_->has(records)) {
    if (position_ == pending_.size()) {
      pending_ = file_.read(read_bytes);
      position_ = 0;
      ended_ = pending_.empty();
    }
    const std::string_view slice = std::string_view(pending_).substr(position_, slice_bytes);
    position_ += slice.size();
    ended_ ? parser_->finish() : parser_->feed(slice);
    if (!parser_->fault().empty()) {
      throw InputError(fmt::format("{}: {}", file_.name(), parser_->fault()));
    }
  }
  return parser_->take();
}

std::uint64_t CsvReader::bytes_read() const { return parser_->fed(); }

CsvBlock CsvReader::preview(std::string_view start, char delimiter, std::size_t records) {
  Parser parser(delimiter);
  for (std::size_t at = 0; at < start.size() && !parser.has(records); at += slice_bytes) {
    parser.feed(start.substr(at, slice_bytes));
  }
  parser.finish();
  return parser.take();
}

}  // namespace clproof
