#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace clproof::mandelbrot {

/// The lines of a Kalles Fraktaler file, each `Key: value`. Failures throw InputError.
class KallesSettings {
 public:
  explicit KallesSettings(std::string_view text);

  bool has(std::string_view key) const;
  std::size_t key_count() const { return values_.size(); }
  const std::string& text(std::string_view key) const;
  double number(std::string_view key, double absent) const;
  /// The colours of the line `Colors`, as 0xRRGGBB.
  std::vector<std::uint32_t> colours() const;

 private:
  std::map<std::string, std::vector<std::string>> values_;
};

}  // namespace clproof::mandelbrot
