#pragma once

#include <clproof/scheduler.hpp>
#include "base/input_file.hpp"
#include "base/output_file.hpp"
#include "books/plan.hpp"
#include "books/valuer.hpp"
#include "measure/stage_times.hpp"

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace clproof {

struct BadRow {
  std::uint64_t line = 0;
  std::string status;
  std::string reason;
};

struct RowCounts {
  std::uint64_t rows = 0;
  std::uint64_t bad = 0;
  /// The first few.
  std::vector<BadRow> examples;
};

/// A CSV file of options, streamed from input to output.
class Book {
 public:
  /// Reads the first rows and settles how to read the rest. Throws InputError if it cannot.
  Book(const std::filesystem::path& path, const BookSettings& settings);

  const Plan& plan() const { return plan_; }

  /// Writes every row with its results. Progress is in bytes, of a total of 0 for a pipe.
  RowCounts value(Valuer& valuer, OutputFile& output, const Control& control, StageTimes& stages);

 private:
  InputFile file_;
  std::unique_ptr<CsvReader> reader_;
  CsvBlock start_;
  Plan plan_;
};

}  // namespace clproof
