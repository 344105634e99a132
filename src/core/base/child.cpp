#include "core/base/child.hpp"

#include <clproof/timing.hpp>
#include "core/base/environment.hpp"
#include "core/base/temporary_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <stdexcept>
#include <system_error>
#include <thread>
#include <utility>

namespace clproof {
namespace {

[[noreturn]] void cannot_start() {
  throw std::system_error(errno, std::generic_category(), "cannot start a child process");
}

// If the file cannot be opened, the output goes where it did.
void redirect(int descriptor, const char* path) {
  const int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file >= 0) dup2(file, descriptor);
}

// Between fork and exec, so only async-signal-safe calls.
[[noreturn]] void become(char* const* arguments, char* const* variables, int socket, pid_t parent,
                         const std::optional<Child::Outputs>& outputs, std::size_t stack_bytes) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  // These reach a whole process group, and must not look like a crash of the driver.
  sigset_t interrupts;
  sigemptyset(&interrupts);
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) sigaddset(&interrupts, number);
  sigprocmask(SIG_SETMASK, &interrupts, nullptr);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  if (rlimit stack{}; stack_bytes > 0 && getrlimit(RLIMIT_STACK, &stack) == 0) {
    stack.rlim_cur = std::min<rlim_t>(stack_bytes, stack.rlim_max);
    setrlimit(RLIMIT_STACK, &stack);
  }
  dup2(STDERR_FILENO, STDOUT_FILENO);  // A driver's chatter must not mix with the report.
  if (outputs) {
    redirect(STDOUT_FILENO, outputs->output.c_str());
    redirect(STDERR_FILENO, outputs->errors.c_str());
  }
  // Last, because an output may be named by that descriptor.
  dup2(socket, descriptor_of_parent);
  fcntl(descriptor_of_parent, F_SETFD, 0);
  execvpe(arguments[0], arguments, variables);
  _exit(127);
}

}  // namespace

std::vector<char*> pointers_to(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

Child::Child(const std::vector<std::string>& command, const std::optional<Outputs>& outputs,
             std::size_t stack_bytes) {
  const std::vector<char*> arguments = pointers_to(command);
  std::vector<char*> variables;
  std::string root_setting;
  if (environment(temporary_root_variable).empty()) {
    temporary_root_ = new_temporary_root();
    root_setting = fmt::format("{}={}", temporary_root_variable, temporary_root_.string());
    variables.push_back(root_setting.data());
  }
  for (char** variable = environ; *variable != nullptr; ++variable) variables.push_back(*variable);
  variables.push_back(nullptr);
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) cannot_start();
  const pid_t parent = getpid();
  id_ = fork();
  if (id_ == 0) become(arguments.data(), variables.data(), ends[1], parent, outputs, stack_bytes);
  close(ends[1]);
  if (id_ < 0) {
    close(ends[0]);
    cannot_start();
  }
  socket_ = ends[0];
}

Child::~Child() {
  if (id_ > 0) kill_and_wait();
  close(socket_);
  std::error_code ignored;
  if (!temporary_root_.empty()) std::filesystem::remove_all(temporary_root_, ignored);
}

bool Child::has_ended() const {
  siginfo_t info{};
  return waitid(P_PID, id_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

Child::Ending Child::end() {
  // kill(-1) would signal every process of this user.
  if (id_ < 0) throw std::logic_error("the child process has already been ended");
  return kill_and_wait();
}

Child::Ending Child::kill_and_wait() {
  kill(id_, SIGKILL);
  int status = 0;
  // A process that is stuck inside a GPU's kernel driver may never die.
  constexpr double longest_wait = 3;
  const pid_t id = std::exchange(id_, -1);
  for (const Stopwatch waited; waitpid(id, &status, WNOHANG) == 0;) {
    if (waited.seconds() > longest_wait) return {128 + SIGKILL, "the process could not be killed"};
    std::this_thread::sleep_for(std::chrono::duration<double>(1e-4 + waited.seconds() / 16));
  }
  return Ending::of(status);
}

bool Child::Ending::is_crash() const {
  return std::ranges::count(std::array{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP},
                            code - 128) != 0 &&
         !signal.empty();
}

Child::Ending Child::Ending::of(int status) {
  if (!WIFSIGNALED(status))
    return {WEXITSTATUS(status), fmt::format("the process exited with {}", WEXITSTATUS(status))};
  const char* name = sigabbrev_np(WTERMSIG(status));
  const std::string signal = fmt::format("SIG{}", name == nullptr ? "RT" : name);
  return {128 + WTERMSIG(status), "the process died of " + signal, signal};
}

}  // namespace clproof
