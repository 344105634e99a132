#include "harness/plan/printed_text.hpp"

#include "core/base/text.hpp"
#include "harness/workers/held_output.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

namespace clproof {
namespace {

/// While it lasts, standard output goes to another file.
class Redirection {
 public:
  explicit Redirection(const std::string& path) {
    const int file = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    if (file < 0 || before_ < 0)
      throw std::system_error(errno, std::generic_category(), "cannot capture output");
    switch_to(file);
  }
  Redirection(const Redirection&) = delete;
  ~Redirection() { switch_to(before_); }

 private:
  static void switch_to(int file) {
    static_cast<void>(std::fflush(stdout));
    dup2(file, STDOUT_FILENO);
    close(file);
  }

  int before_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
};

// Each keeps its newline, so that one that is missing shows.
std::vector<std::string> lines_with_ends(const std::string& text) {
  std::vector<std::string> lines;
  for (std::size_t start = 0; start < text.size(); start += lines.back().size())
    lines.push_back(text.substr(start, std::min(text.find('\n', start), text.size()) + 1 - start));
  return lines;
}

std::string shown(std::string line) {
  if (line.empty()) return "nothing";
  if (!line.ends_with('\n')) return quote(line) + " with no newline";
  line.pop_back();
  return quote(line);
}

}  // namespace

std::string printed_during(const std::function<void()>& action) {
  const HeldOutput output;
  {
    const Redirection redirection(output.outputs().output);
    action();
  }
  return output.take();
}

PlanResult judge_printed(const std::string& expected, const std::string& actual) {
  std::vector<std::string> right = lines_with_ends(expected);
  std::vector<std::string> given = lines_with_ends(actual);
  right.resize(std::max(right.size(), given.size()));
  given.resize(right.size());
  PlanResult result;
  for (std::size_t line = 0; line < right.size(); ++line) {
    if (right[line] == given[line]) {
      result += {.verdict = {.checked = 1}, .total_checked = 1};
      continue;
    }
    const Symptom symptom = actual.empty() ? Symptom::missing_write : Symptom::wrong_value;
    PlanResult wrong{
        .verdict = Verdict::of(
            false, fmt::format("it printed {}, not {}", shown(given[line]), shown(right[line]))),
        .location = {.index = line, .symptom = symptom},
        .total_checked = 1,
        .total_wrong = 1};
    wrong.profile.add(symptom);
    wrong.profile.add(Aspect::message, right[line].empty() ? "nothing" : trim(right[line]));
    result += wrong;
  }
  return result;
}

}  // namespace clproof
