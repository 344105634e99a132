#pragma once

#include <nlohmann/json.hpp>

#include <filesystem>
#include <fstream>
#include <functional>
#include <string_view>

namespace clproof {

/// A journal: a header with `format` and `version`, and then one JSON object a line, each written
/// as it comes.
class JsonLines {
 public:
  using Taker = std::function<void(const nlohmann::json&)>;

  /// Reads the file, or starts one with `header`. It leaves the file alone, and throws InputError
  /// with the line, if that is not a journal of `command` or if a taker throws.
  JsonLines(std::filesystem::path path, std::string_view command, const nlohmann::json& header,
            const Taker& take_header, const Taker& take_line);

  void add(const nlohmann::json& line);

 private:
  std::filesystem::path path_;
  std::ofstream file_;
};

}  // namespace clproof
