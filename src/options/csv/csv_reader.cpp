#include "options/csv/csv.hpp"

#include <clproof/error.hpp>
#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace clproof::options {

// Finds one character from positions that only grow, so that no byte is searched twice.
class CharFinder {
 public:
  CharFinder(std::string_view text, char wanted) : text_(text), wanted_(wanted), found_(find(0)) {}

  // Returns the text's size if there is none.
  std::size_t from(std::size_t at) { return found_ < at ? found_ = find(at) : found_; }

 private:
  std::size_t find(std::size_t at) const { return std::min(text_.find(wanted_, at), text_.size()); }

  std::string_view text_;
  char wanted_;
  std::size_t found_;
};

namespace {

// Sets the top bit of each of the first eight bytes that equals `wanted`, with the first lowest.
std::uint64_t bytes_equal_to(char wanted, const char* bytes, std::size_t readable) {
  constexpr std::uint64_t ones = 0x0101010101010101;
  constexpr std::uint64_t low_bits = 0x7f * ones;
  std::uint64_t word = 0;
  readable >= sizeof(word) ? std::memcpy(&word, bytes, sizeof(word))
                           : std::memcpy(&word, bytes, readable);
  if constexpr (std::endian::native == std::endian::big) word = __builtin_bswap64(word);
  word ^= ones * static_cast<unsigned char>(wanted);
  return ~(((word & low_bits) + low_bits) | word | low_bits);
}

struct Lines {
  std::size_t bytes = 0;
  std::size_t count = 0;
};

// The first lines of `text` that are each one record, and too short to exceed a limit. They can be
// parsed on another thread, and that cannot fail.
Lines independent_lines(std::string_view text, std::size_t max_count) {
  CharFinder quote(text, '"');
  CharFinder carriage_return(text, '\r');
  Lines lines;
  for (; lines.count < max_count; ++lines.count) {
    const std::size_t end = text.find('\n', lines.bytes);
    if (end - lines.bytes >= max_columns || carriage_return.from(lines.bytes) + 1 < end) break;
    const std::size_t first_quote = std::min(quote.from(lines.bytes), end);
    if (std::count(&text[first_quote], &text[end], '"') % 2 != 0) break;
    lines.bytes = end + 1;
  }
  return lines;
}

}  // namespace

// Appends the records of some text to a block. Lines end in LF, CRLF or CR.
//
// A stray quote must not swallow the rows up to the next one. So a line whose quotes are paired
// always ends its record, and a record that spans lines must be well formed.
class CsvParser {
 public:
  // Unless `complete`, more text follows, and a record that reaches the end is left for later.
  CsvParser(std::string_view text, bool complete, char delimiter, std::uint64_t& line)
      : text_(text), complete_(complete), delimiter_(delimiter), line_(line) {}

  // Stops when the block has so many records or bytes. Returns how much text it used.
  std::size_t parse(CsvBlock& block, std::size_t max_records, std::size_t max_bytes = SIZE_MAX) {
    while (at_ < text_.size() && block.size() < max_records && block.text_.size() < max_bytes) {
      const std::size_t start = at_;
      const std::size_t first_cell = block.cells();
      read_cells(block);
      const bool whole = read_line_end() || complete_;
      const std::size_t cells = block.cells() - first_cell;
      block.extents_.push_back(
          {static_cast<std::uint32_t>(first_cell), static_cast<std::uint32_t>(cells), line_});
      const CsvBlock::Record record = block[block.size() - 1];
      if (cells > max_columns)
        fail(fmt::format("has over {} columns, which is the limit", max_columns));
      if (record.joined().size() > max_record_bytes + 1)
        fail("is over 1 MiB long, which is the limit; look for a quote that is never closed");
      if (!whole || is_blank(record)) block.pop_back();
      if (!whole) return start;
      line_ += 1 + inner_lines_;
    }
    return at_;
  }

 private:
  static bool is_blank(const CsvBlock::Record& record) {
    if (record.joined()[0] > ',') return false;  // It starts with a digit or a letter, as most do.
    for (std::size_t cell = 0; cell < record.size(); ++cell) {
      if (!trim(record[cell]).empty()) return false;
    }
    return true;
  }

  void read_cells(CsvBlock& block) {
    quotes_ = inner_lines_ = 0;
    while (true) {
      append_unquoted(
          block, std::min({line_feed_.from(at_), carriage_return_.from(at_), quote_.from(at_)}));
      if (!take('"')) break;
      ++quotes_;
      if (block.text_.size() == block.bounds_.back()) {
        append_quoted(block.text_);
      } else {
        append_stray_quote(block.text_);
      }
    }
    block.text_ += ',';
    block.bounds_.push_back(static_cast<std::uint32_t>(block.text_.size()));
  }

  void append_unquoted(CsvBlock& block, std::size_t end) {
    const std::string_view rest = text_.substr(at_);
    const std::size_t length = end - std::exchange(at_, end);
    const std::size_t start = block.text_.size();
    char* const copy = &block.text_.append(rest.data(), length)[start];
    const char delimiter = delimiter_;  // A store through `copy` would have a member loaded again.
    // A word at a time beats a search when cells are as short as numbers are.
    for (std::size_t word = 0; word < length; word += sizeof(std::uint64_t)) {
      for (auto found = bytes_equal_to(delimiter, &rest[word], rest.size() - word); found != 0;
           found &= found - 1) {
        const std::size_t place = word + std::countr_zero(found) / 8;
        if (place >= length) return;
        copy[place] = ',';
        block.bounds_.push_back(static_cast<std::uint32_t>(start + place + 1));
      }
    }
  }

  // Reads from after a cell's opening quote to the cell's end.
  void append_quoted(std::string& out) {
    const std::size_t start = out.size();
    while (true) {
      const std::size_t end = std::min(quote_.from(at_), line_feed_.from(at_));
      out += text_.substr(at_, end - at_);
      at_ = end;
      if (take('"')) {
        ++quotes_;
        if (at_ == text_.size() || text_[at_] == delimiter_ || text_[at_] == '\r' ||
            text_[at_] == '\n')
          return;
        const bool doubled = take('"');
        quotes_ += doubled ? 1 : 0;
        doubled ? out.push_back('"') : append_stray_quote(out);
      } else if (at_ == text_.size()) {
        if (complete_) fail_open_quote();
        return;
      } else if (quotes_ % 2 == 0 && inner_lines_ == 0) {
        out.replace(start, out.size(), std::string(trim(std::string_view(out).substr(start))));
        return;
      } else {
        out += text_[at_++];
        ++inner_lines_;
      }
    }
  }

  void append_stray_quote(std::string& out) const {
    if (inner_lines_ > 0) fail_open_quote();
    out += '"';
  }

  // A CR that ends the text does not count, as an LF may follow it.
  bool read_line_end() {
    const bool lone_return = take('\r') && at_ < text_.size();
    return take('\n') || lone_return;
  }

  bool take(char wanted) {
    const bool found = at_ < text_.size() && text_[at_] == wanted;
    at_ += found ? 1 : 0;
    return found;
  }

  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError(fmt::format("line {} {}", line_, cause));
  }
  [[noreturn]] void fail_open_quote() const {
    fail("opens a quote that is never closed; close it, or double it");
  }

  std::string_view text_;
  bool complete_;
  char delimiter_;
  std::uint64_t& line_;
  std::size_t at_ = 0;
  CharFinder line_feed_{text_, '\n'};
  CharFinder carriage_return_{text_, '\r'};
  CharFinder quote_{text_, '"'};
  // The current record's quotes, and the line breaks inside its cells.
  std::size_t quotes_ = 0;
  std::size_t inner_lines_ = 0;
};

CsvReader::CsvReader(std::string start, InputFile& file, char delimiter)
    : delimiter_(delimiter), file_(file) {
  const auto text = std::make_shared<const std::string>(std::move(start));
  buffer_ = text;
  pending_ = *text;
}

void CsvReader::read_more() {
  constexpr std::size_t read_bytes = std::size_t{1} << 20U;
  if (at_end_of_file_) return;
  const std::shared_ptr<char[]> bytes =
      std::make_unique_for_overwrite<char[]>(pending_.size() + read_bytes);
  const std::size_t kept = pending_.copy(bytes.get(), pending_.size());
  pending_ = {bytes.get(), kept + file_.read({bytes.get() + kept, read_bytes})};
  buffer_ = bytes;
  at_end_of_file_ = pending_.size() == kept;
}

std::string_view CsvReader::take(std::size_t bytes) {
  const std::string_view taken = pending_.substr(0, bytes);
  pending_.remove_prefix(taken.size());
  bytes_read_ += taken.size();
  return taken;
}

CsvBlock CsvReader::next(std::size_t records, std::size_t bytes) {
  for (CsvBlock block;; read_more()) {
    try {
      take(CsvParser(pending_, at_end_of_file_, delimiter_, line_).parse(block, records, bytes));
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", file_.name(), error.what()));
    }
    if (at_end_of_file_ || block.size() >= records || block.joined().size() >= bytes) return block;
  }
}

CsvReader::DeferredBlock CsvReader::next_deferred(std::size_t records) {
  if (pending_.size() < max_columns) read_more();
  if (const Lines lines = independent_lines(pending_, records); lines.count > 0) {
    return [buffer = buffer_, text = take(lines.bytes), lines, delimiter = delimiter_,
            line = std::exchange(line_, line_ + lines.count)]() mutable {
      CsvBlock block;
      block.reserve(lines.bytes, lines.count);
      CsvParser(text, true, delimiter, line).parse(block, lines.count);
      return block;
    };
  }
  CsvBlock block = next(records);
  if (block.size() == 0) return nullptr;
  return [block = std::move(block)]() mutable { return std::move(block); };
}

CsvBlock CsvReader::preview(std::string_view start, char delimiter, std::size_t records) {
  CsvBlock block;
  std::uint64_t line = 1;
  try {
    CsvParser(start, true, delimiter, line).parse(block, records);
  } catch (const InputError&) {
    // The delimiter may be the wrong one. If it is not, reading the file reports the error.
  }
  return block;
}

}  // namespace clproof::options
