#include "common/console.hpp"

#include "base/output_file.hpp"
#include "base/text.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <utility>

namespace clproof {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";

}  // namespace

void print(std::string_view text) { write_file("-", text); }

void print_to_stderr(std::string_view text) {
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

void warn(std::string_view message) {
  print_to_stderr(fmt::format("{}clproof: {}\n", isatty(STDERR_FILENO) != 0 ? erase_line : "",
                              printable(message)));
}

ProgressLine::ProgressLine(std::string label, bool quiet)
    : label_(std::move(label)), enabled_(!quiet && isatty(STDERR_FILENO) != 0) {}

void ProgressLine::clear() {
  if (std::exchange(shown_, false)) print_to_stderr(erase_line);
}

void ProgressLine::update(std::uint64_t done, std::uint64_t total) {
  const double seconds = stopwatch_.seconds();
  if (!enabled_ || seconds < next_seconds_ || done == 0) return;
  next_seconds_ = seconds + 0.2;
  shown_ = true;
  if (total == 0)
    return print_to_stderr(fmt::format("{}{}: {} MB", erase_line, label_, done / 1'000'000));
  const double fraction = static_cast<double>(done) / static_cast<double>(total);
  const auto left = static_cast<long>(std::ceil(seconds * (1 - fraction) / fraction));
  print_to_stderr(fmt::format("{}{}: {:.0f}%, {}:{:02} left", erase_line, label_, 100 * fraction,
                              left / 60, left % 60));
}

Control ProgressLine::control() {
  return {.progress = [this](std::uint64_t done, std::uint64_t total) { update(done, total); }};
}

}  // namespace clproof
