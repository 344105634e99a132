#include <clproof/error.hpp>
#include "commands.hpp"
#include "common/console.hpp"
#include "common/report.hpp"
#include "common/signals.hpp"
#include "core/base/file_identity.hpp"
#include "core/base/text.hpp"
#include "options/books/csv_results.hpp"
#include "options/books/explanation.hpp"
#include "options/books/sample_job.hpp"
#include "options/csv/gzip_output.hpp"

#include <fmt/core.h>
#include <unistd.h>

namespace clproof::options {
namespace {

using Text = const std::string&;
constexpr std::uint64_t default_samples = 262'144;
constexpr std::uint64_t most_samples = 1'000'000'000'000;
constexpr OutputFormat results_format{"a CSV file of results", "*,status*", ".csv .gz"};

const Greek& greek_named(Text name) {
  for (const Greek& greek : greeks) {
    if (greek.name == lower_case(name)) return greek;
  }
  throw InputError(quote(name) +
                   " is not delta, gamma, vega, theta, rho, dividend_rho, vanna, volga or charm");
}

// The CSV of results, which is gzip if its name says so.
class ResultsFile {
 public:
  explicit ResultsFile(const std::filesystem::path& path) : file_(path) {
    if (extension_of(path) == ".gz") gzip_.emplace(file_.sink());
  }

  ByteSink sink() {
    if (!gzip_) return file_.sink();
    return [this](std::string_view bytes) { gzip_->write(bytes); };
  }

  void commit() {
    if (gzip_) gzip_->finish();
    file_.commit();
  }

 private:
  GuardedFile file_;
  std::optional<GzipOutput> gzip_;
};

// Both `price` and `implied-vol`.
class Price {
 public:
  Price(Arguments& arguments, bool solve_for_vol) {
    settings_.solve_for_vol = request_.solve_for_vol = solve_for_vol;
    declare_results(arguments);
    declare_book(arguments);
    flags_.declare(arguments, DeviceFlags::all_offered);
  }

  Exit run() {
    refuse_misplaced_flags();
    request_.verify = flags_.verify;
    request_.passes = flags_.passes;
    const char* name = request_.solve_for_vol ? "implied-vol" : "price";
    if (!flags_.dump.empty()) {
      const std::string style = settings_.values[Field::style].value_or("european");
      request_.american = one_of(style, {"european", "american"}) == 1;
      Pricer pricer({flags_.devices(true).front()}, flags_.build);
      return dump_program(name, flags_, pricer.prepare(request_.job()));
    }

    std::optional<Book> book;
    if (!book_path_.empty()) {
      if (output_path_.empty()) output_path_ = "-";
      book.emplace(book_path_, settings_);
      request_.american = book->starts_american();
    }
    std::optional<ResultsFile> output;
    if (!output_path_.empty()) output.emplace(output_path_);
    Report report(name, flags_, is_stdout(output_path_));
    if (book && explain_) report_readings(book->schema(), report);
    report_notices(book ? book->notices() : Notices{}, report);

    report.end_phase(CommandPhase::starting);
    const std::vector<Device> devices = flags_.devices(true);
    std::optional<Pricer> pricer(std::in_place, devices, flags_.build);
    if (!report.passes_self_test(devices, [&] { pricer->prepare(request_.job()); }))
      return report.finish(Exit::device_wrong);
    if (flags_.timing) warm_up(*pricer);
    report.end_phase(CommandPhase::setup);
    report.add_devices(devices);

    Valuer valuer(*pricer, request_, book && book->schema().typed());
    StageTimes stages;
    const RowCounts counts =
        book ? value_file(*book, valuer, output->sink(), stages)
             : value_random(valuer, output ? output->sink() : nullptr, report, stages);
    report.end_phase(CommandPhase::job);
    const Verdict& verdict = valuer.totals().verdict;
    if (output && verdict.passed()) output->commit();
    report.add_workarounds(pricer->workarounds());
    pricer.reset();
    report.end_phase(CommandPhase::closing);
    if (book) report_notices(book->notices(), report);
    report_rows(counts, report);
    report.add_timing(valuer.totals().time, {{static_cast<double>(counts.rows), "options"}},
                      stages += valuer.totals().stages);
    const Exit code = report.add_verdict(verdict, "result");
    const bool refused = counts.bad == counts.rows || (strict_ && counts.bad > 0);
    return report.finish(worse_of(code, refused ? Exit::bad_input : Exit::done));
  }

 private:
  void refuse_misplaced_flags() const {
    if (book_path_.empty() && request_.solve_for_vol && flags_.dump.empty()) {
      throw InputError("name a BOOK of quotes, or - for standard input");
    }
    for (Text flag : book_flags_) {
      const bool picks_program = flag == "--style" && !flags_.dump.empty();
      if (book_path_.empty() && !picks_program) throw InputError(flag + " needs a BOOK");
    }
    if (request_.solve_for_vol && !request_.greeks.empty()) {
      flags_.refuse_program_files("implied vols with Greeks take two programs");
    }
  }

  void declare_results(Arguments& arguments) {
    arguments.input("BOOK", "A CSV file, or - for standard input",
                    [this](Text text) { book_path_ = text; });
    arguments.output(
        "-o,--output", "Write the CSV here, not to standard output", results_format,
        [this](Text text) { output_path_ = text; }, "BOOK");
    if (!request_.solve_for_vol) {
      arguments.option("-x,--samples", "N", "Price N random options, not a book (262144)",
                       [this](Text text) { samples_ = whole_number(text, 1, most_samples); });
      arguments.option("--seed", "N", "Of the random options (123)",
                       [this](Text text) { seed_ = whole_number(text, 0, UINT64_MAX); });
      arguments.exclusive("--samples", "BOOK");
      arguments.exclusive("--seed", "BOOK");
    }
    if (request_.solve_for_vol) {
      arguments.flag("--imply-forward", "Take each expiry's forward from its calls and puts",
                     settings_.imply_forward);
      arguments.flag("--bid-ask-vols", "Add the vols of the bid and the ask, and mark a zero bid",
                     request_.bid_ask_vols);
    }
    arguments.flag("--greeks", "Add all the Greeks", [this] {
      request_.greeks = {greeks.begin(), greeks.end()};
    });
    arguments.option(
        "--only-greeks", "LIST", "Add just these, such as delta,vega", [this](Text text) {
          request_.greeks.clear();
          for (Text name : split(text, ", ")) {
            std::erase_if(request_.greeks,
                          [&](const Greek& greek) { return greek.name == lower_case(name); });
            request_.greeks.push_back(greek_named(name));
          }
        });
    arguments.option("--greek-units", "plain|desk", "desk is per day and per 1% (plain)",
                     [this](Text text) {
                       request_.desk_units = one_of(text, {"plain", "desk"}) == 1;
                     });
    arguments.flag("--strict", "Exit 2 if any row has no result", strict_);
  }

  void declare_book(Arguments& arguments) {
    arguments.section("What the book lacks or leaves in doubt");
    for (const BookOption& option : book_options(request_.solve_for_vol)) {
      const std::string flag = fmt::format("--{}", option.name);
      const auto take = [this, option, flag](Text text) {
        option.take(settings_, text);
        book_flags_.push_back(flag);
      };
      const auto declare = option.repeats ? &Arguments::repeated : &Arguments::option;
      (arguments.*declare)(flag, std::string(option.placeholder), std::string(option.help), take);
    }
    arguments.flag("--explain", "Print how each column is read, and why", explain_);
    arguments.needs("--explain", "BOOK");
  }

  // With both the CSV on standard output and --json, standard error holds only the JSON.
  bool only_json() const { return flags_.json && is_stdout(output_path_); }

  void report_readings(const Schema& schema, Report& report) const {
    Table table({"Source", "Read as", "Why"});
    for (const auto& [source, field, reason] : readings_of(schema)) {
      report.json["readings"].push_back({{"source", source}, {"field", field}, {"reason", reason}});
      table.add_row({printable(source), field.empty() ? "-" : field, printable(reason)});
    }
    if (!only_json()) print_to_stderr(table.text());
  }

  // Says those that the report does not have yet.
  void report_notices(const Notices& notices, Report& report) const {
    for (const auto& [key, lines] :
         {std::pair("warnings", &notices.warnings), std::pair("notes", &notices.notes)}) {
      Json& said = report.json.emplace(key, Json::array()).first.value();
      while (said.size() < lines->size()) {
        Text line = (*lines)[said.size()];
        if (!only_json()) warn(lines == &notices.warnings ? "warning: " + line : line);
        said.push_back(line);
      }
    }
  }

  // Some drivers finish compiling at the first launch, which is set-up, not pricing.
  void warm_up(Pricer& pricer) const {
    ValuationRequest request = request_;
    request.passes = 1;
    request.verify = false;
    Valuer(pricer, request, true)
        .value(request.american ? american_options(1) : sample_options({0, 1}));
  }

  RowCounts value_file(Book& book, Valuer& valuer, const ByteSink& output,
                       StageTimes& stages) const {
    ProgressLine progress("Pricing",
                          flags_.quiet || (is_stdout(output_path_) && isatty(STDOUT_FILENO) != 0));
    return value_book(book, valuer, output, progress.control(), stages);
  }

  RowCounts value_random(Valuer& valuer, const ByteSink& output, const Report& report,
                         StageTimes& stages) const {
    const Table first = value_samples(samples_, seed_, valuer, output,
                                      ProgressLine("Pricing", flags_.quiet).control(), stages);
    if (!is_stdout(output_path_)) report.info(first.text());
    return {.rows = samples_};
  }

  void report_rows(const RowCounts& counts, Report& report) const {
    report.json["rows"] = counts.rows;
    report.json["bad_rows"] = counts.bad;
    if (counts.bad > 0 && !only_json()) {
      warn(fmt::format("{} of {} could not be {}", counts.bad, count_of(counts.rows, "row"),
                       request_.solve_for_vol ? "solved" : "priced"));
    }
    for (const BadRow& row : counts.examples) {
      report.json["first_bad_rows"].push_back(
          {{"line", row.line}, {"status", row.status}, {"reason", row.reason}});
      if (!only_json()) warn(fmt::format("line {}: {}: {}", row.line, row.status, row.reason));
    }
    if (is_stdout(output_path_)) return;
    report.info(fmt::format("{} {}.\n", request_.solve_for_vol ? "Solved" : "Priced",
                            count_of(counts.rows - counts.bad, "option")));
  }

  DeviceFlags flags_;
  BookSettings settings_;
  /// Those that were given, of the flags that describe a book.
  std::vector<std::string> book_flags_;
  ValuationRequest request_;
  std::filesystem::path book_path_;
  std::filesystem::path output_path_;
  std::uint64_t samples_ = default_samples;
  std::uint64_t seed_ = default_seed;
  bool strict_ = false;
  bool explain_ = false;
};

}  // namespace
}  // namespace clproof::options

namespace clproof {

Action price_command(Arguments& arguments) { return action_of<options::Price>(arguments, false); }
Action implied_vol_command(Arguments& arguments) {
  return action_of<options::Price>(arguments, true);
}

}  // namespace clproof
