#pragma once

#include <nlohmann/json.hpp>

#include <filesystem>
#include <fstream>
#include <functional>
#include <string>
#include <string_view>

namespace clproof {

/// A run's results, each written as it comes, so that a later run can go on from there. The file is
/// a header with `format` and `version`, and then one JSON object a line. docs/formats.md has more.
class Journal {
 public:
  struct Format {
    /// Such as "clproof check", for messages.
    std::string_view command;
    /// What a new file starts with.
    nlohmann::json header;
    /// Optional. It throws InputError for the header of a run that this one cannot continue.
    std::function<void(const nlohmann::json&)> require_header;
  };
  /// With `had_less_time`, this run's timeout is longer, so a result that timed out must run again.
  using Reader = std::function<void(nlohmann::json line, bool had_less_time)>;

  /// Reads the file, or starts one. It leaves the file alone, and throws InputError with the line,
  /// if it is in another format or `read` throws. A `timeout` of 0 stands for an automatic one.
  Journal(std::filesystem::path path, const Format& format, double timeout, const Reader& read);

  /// Throws OutputError if the line cannot be written.
  void add(nlohmann::json line, bool timed_out);

 private:
  std::filesystem::path path_;
  double timeout_;
  std::ofstream file_;
};

}  // namespace clproof
