#include "options/books/book.hpp"

#include <clproof/error.hpp>
#include "core/runtime/pipeline.hpp"

namespace clproof::options {
namespace {

// The schema is inferred from 2,000 rows, which may follow titles and the header.
constexpr std::size_t sample_records = max_title_rows + 1 + 2000;
constexpr std::size_t max_sample_bytes = std::size_t{16} << 20U;

// A few cores are kept busy by one more thread, because threads wait for the reader and the
// device. Among many, the writer and the driver need cores of their own, or all wait for them.
std::size_t streaming_threads() {
  // Past this, reading and writing, which take one thread each, cannot keep up.
  constexpr std::size_t max_threads = 24;
  const std::size_t cores = host_threads();
  return cores < 8 ? cores + 1 : std::min(cores - 2, max_threads);
}

}  // namespace

Book::Book(std::filesystem::path path, const BookSettings& settings) : path_(std::move(path)) {
  CsvBlock start = open(settings);
  const std::string& name = file_->name();
  if (start.size() == 0) {
    throw InputError(name + " is empty; a book needs a header and a row for each option");
  }
  try {
    schema_ = infer_schema(start, delimiter_, settings);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", name, error.what()));
  }
  queue_first_rows(std::move(start));
  audit_ = std::make_unique<BookAudit>(schema_);
  if (waiting_.front().size() == 0 && reader_->ended()) {
    throw InputError(name + " has a header but no rows; add a row for each option");
  }
}

// Returns the first records.
CsvBlock Book::open(const BookSettings& settings) {
  reader_.reset();
  file_ = std::make_unique<GzipInput>(path_);
  std::string text = file_->read(max_record_bytes);
  require_text(text, file_->name());
  if (delimiter_ == 0) delimiter_ = find_delimiter(text, settings);
  reader_ = std::make_unique<CsvReader>(std::move(text), *file_, delimiter_);
  return reader_->next(sample_records, max_sample_bytes);
}

void Book::queue_first_rows(CsvBlock start) {
  start.drop_records([&](std::size_t index) { return index <= schema_.layout.header_record; });
  waiting_.push_back(std::move(start));
}

CsvReader::DeferredBlock Book::next_records() {
  if (waiting_.empty()) {
    // Short records are padded to the header's width, so wide books take fewer at a time.
    return reader_->next_deferred(
        std::min<std::size_t>(32768, (1U << 21U) / schema_.layout.header.size()));
  }
  CsvBlock next = std::move(waiting_.front());
  waiting_.pop_front();
  return [next = std::move(next)]() mutable { return std::move(next); };
}

void Book::stream(const Work& work, const Control& control, Pass pass) {
  std::error_code not_a_file;
  const bool keeps_text = pass == Pass::not_last &&
                          (path_ == "-" || !std::filesystem::is_regular_file(path_, not_a_file));
  const std::uint64_t file_bytes = file_->size().value_or(0);
  std::deque<CsvBlock> held;

  const auto compute = [&](const CsvReader::DeferredBlock& parse, std::uint64_t read) -> Delivery {
    StageTimes own;
    BookBlock block{own.time(Stage::parsing, parse)};
    CsvBlock copy = keeps_text ? block.records : CsvBlock();
    BookFindings findings;
    block.rows = own.time(Stage::parsing, [&] { return audit_->read(block.records, findings); });
    Delivery deliver = block.rows.size() > 0 ? work(block) : nullptr;
    return [&, own, read, findings = std::move(findings), copy = std::move(copy),
            deliver = std::move(deliver)]() mutable {
      audit_->add(findings);
      if (deliver) deliver();
      if (keeps_text) held.push_back(std::move(copy));
      stages_ += own;
      if (control.progress) control.progress(read, file_bytes);
    };
  };
  StageTimes reading;
  const auto claim = [&](std::size_t /*thread*/) -> std::optional<Task> {
    CsvReader::DeferredBlock parse = reading.time(Stage::reading, [&] { return next_records(); });
    if (!parse) return std::nullopt;
    return Task{1, [&, parse = std::move(parse), read = reader_->bytes_read()](
                       const std::stop_token& /*stop*/) { return compute(parse, read); }};
  };
  const std::size_t threads = streaming_threads();
  run_pipeline(threads, 2 * threads, claim, control.stop);
  stages_ += reading;
  if (!std::exchange(audited_, true)) audit_->report(schema_.notices);

  waiting_ = std::move(held);
  if (pass == Pass::not_last && !keeps_text) queue_first_rows(open(schema_.settings));
}

}  // namespace clproof::options
