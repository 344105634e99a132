#include "options/csv/csv_reader.hpp"

#include <clproof/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace clproof::options {
namespace {

constexpr std::size_t slice_bytes = 4096;
constexpr std::size_t read_bytes = std::size_t{1} << 20U;

struct Lines {
  std::size_t bytes = 0;
  std::size_t count = 0;
};

// The first lines of `text` that are each one record, and too short to pass a limit. So a parser
// that starts at any of them reads the same as one that read all before it, and cannot fail.
Lines independent_lines(std::string_view text, std::size_t most) {
  // The next of each, so that text with none is searched only once.
  std::size_t quote = text.find('"');
  std::size_t carriage_return = text.find('\r');
  Lines lines;
  for (; lines.count < most; ++lines.count) {
    const std::size_t end = text.find('\n', lines.bytes);
    if (end - lines.bytes >= CsvParser::most_columns || carriage_return < end - (end > 0 ? 1 : 0))
      break;
    if (quote < end) {
      if (std::count(&text[quote], &text[end], '"') % 2 != 0) break;
      quote = text.find('"', end);
    }
    if (carriage_return < end) carriage_return = text.find('\r', end);
    lines.bytes = end + 1;
  }
  return lines;
}

}  // namespace

CsvReader::CsvReader(std::string start, InputFile& file, char delimiter)
    : delimiter_(delimiter), parser_(delimiter), file_(file) {
  const auto text = std::make_shared<const std::string>(std::move(start));
  buffer_ = text;
  pending_ = *text;
}

bool CsvReader::read_more() {
  const std::shared_ptr<char[]> bytes =
      std::make_unique_for_overwrite<char[]>(pending_.size() + read_bytes);
  const std::size_t kept = pending_.copy(bytes.get(), pending_.size());
  pending_ = {bytes.get(), kept + file_.read({bytes.get() + kept, read_bytes})};
  buffer_ = bytes;
  return pending_.size() > kept;
}

std::string_view CsvReader::take(std::size_t bytes) {
  const std::string_view taken = pending_.substr(0, bytes);
  pending_.remove_prefix(taken.size());
  bytes_read_ += taken.size();
  return taken;
}

CsvBlock CsvReader::next(std::size_t records, std::size_t bytes) {
  while (!ended_ && !parser_.has(records, bytes)) {
    ended_ = pending_.empty() && !read_more();
    // Up to the end of a line if there is one, so that the next block may be deferred.
    const std::size_t last_line = pending_.substr(0, slice_bytes).rfind('\n');
    ended_ ? parser_.finish() : parser_.feed(take(std::min(last_line, slice_bytes - 1) + 1));
    if (!parser_.fault().empty())
      throw InputError(fmt::format("{}: {}", file_.name(), parser_.fault()));
  }
  return parser_.take();
}

CsvReader::DeferredBlock CsvReader::next_deferred(std::size_t records) {
  if (!ended_ && parser_.is_idle()) {
    if (pending_.size() < CsvParser::most_columns) read_more();
    if (const Lines lines = independent_lines(pending_, records); lines.count > 0) {
      const std::uint64_t first_line = parser_.line();
      parser_.skip_lines(lines.count);
      return
          [buffer = buffer_, text = take(lines.bytes), lines, first_line, delimiter = delimiter_] {
            CsvParser parser(delimiter, first_line);
            parser.reserve(lines.bytes, lines.count);
            parser.feed(text);
            return parser.take();
          };
    }
  }
  CsvBlock block = next(records);
  if (block.size() == 0) return nullptr;
  return [block = std::move(block)]() mutable { return std::move(block); };
}

CsvBlock CsvReader::preview(std::string_view start, char delimiter, std::size_t records) {
  CsvParser parser(delimiter);
  for (std::size_t at = 0; at < start.size() && !parser.has(records); at += slice_bytes) {
    parser.feed(start.substr(at, slice_bytes));
  }
  parser.finish();
  return parser.take();
}

}  // namespace clproof::options
