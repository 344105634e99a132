#include "bisect.hpp"

#include "common/process.hpp"
#include "core/base/child.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

namespace clproof {

int run_for_bisection(const std::function<int()>& command) {
  // Git takes 0 as good, these as their names say, and any other code below 128 as bad.
  constexpr int skip_commit = 125;
  constexpr int end_bisection = 128;
  const pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    return command();
  }
  // Ctrl-C reaches the child too, which may still have a report to write.
  static_cast<void>(std::signal(SIGINT, SIG_IGN));
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0) return end_bisection;
  const Child::Ending ending = Child::Ending::of(status);
  const auto code = static_cast<Exit>(ending.code);
  if (code == Exit::done || code == Exit::device_wrong) return ending.code;
  if (code == Exit::unavailable || code == Exit::internal || ending.is_crash()) return skip_commit;
  return std::max(ending.code, end_bisection);
}

}  // namespace clproof
