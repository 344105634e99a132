#include "common/console.hpp"

#include <clproof/error.hpp>
#include "core/base/output_file.hpp"
#include "core/base/text.hpp"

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

bool try_to_write(const std::function<void()>& write) {
  try {
    write();
    return true;
  } catch (const OutputError& error) {
    warn(error.what());
    return false;
  }
}

ProgressLine::ProgressLine(std::string label, bool quiet, bool logged)
    : label_(std::move(label)),
      terminal_(isatty(STDERR_FILENO) != 0),
      enabled_(!quiet && (terminal_ || logged)) {}

void ProgressLine::clear() {
  if (std::exchange(shown_, false)) print_to_stderr(erase_line);
}

void ProgressLine::update(std::uint64_t done, std::uint64_t total) {
  const double seconds = stopwatch_.seconds();
  if (!enabled_ || seconds < next_seconds_ || (done == 0 && terminal_)) return;
  const double fraction = total == 0 ? 0 : static_cast<double>(done) / static_cast<double>(total);
  if (!terminal_ && fraction < logged_fraction_ + 0.1 && seconds < next_seconds_ + 30) return;
  next_seconds_ = seconds + (terminal_ ? 0.2 : 1);
  logged_fraction_ = fraction;
  std::string text = total == 0 ? fmt::format("{}: {} MB", label_, done / 1'000'000)
                                : fmt::format("{}: {:.0f}%", label_, 100 * fraction);
  if (!detail_.empty()) text += ", " + detail_;
  if (fraction > 0) {
    const auto left = static_cast<long>(std::ceil(seconds * (1 - fraction) / fraction));
    text += fmt::format(", {}:{:02} left", left / 60, left % 60);
  }
  shown_ = terminal_;
  print_to_stderr(terminal_ ? std::string(erase_line) + text : text + '\n');
}

Control ProgressLine::control() {
  return {.progress = [this](std::uint64_t done, std::uint64_t total) { update(done, total); }};
}

}  // namespace clproof
