#include "checks/child.hpp"

#include <clproof/error.hpp>

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>
#include <utility>

namespace clproof {
namespace {

constexpr int worker_descriptor = 3;

[[noreturn]] void cannot_start() {
  throw Error("cannot start a child process: " + std::generic_category().message(errno));
}

// Between fork and exec, so only async-signal-safe calls.
[[noreturn]] void become(char* const* arguments, int socket, pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  dup2(socket, worker_descriptor);
  fcntl(worker_descriptor, F_SETFD, 0);
  dup2(STDERR_FILENO, STDOUT_FILENO);  // A driver's chatter must not mix with the report.
  execv(arguments[0], arguments);
  _exit(127);
}

}  // namespace

void LineSocket::send(const std::string& line) const {
  static_cast<void>(::send(descriptor_, line.data(), line.size(), MSG_NOSIGNAL));
}

std::optional<std::string> LineSocket::receive(std::chrono::duration<double> patience,
                                               const std::stop_token& stop) {
  const int glance_ms = patience.count() > 0 ? 100 : 0;
  std::size_t end = 0;
  // Counted in glances, not by the clock, so that being suspended is not taken for a hang.
  for (double waited = 0; (end = received_.find('\n')) == std::string::npos;) {
    if (stop.stop_requested()) throw Cancelled();
    if (closed_) return std::nullopt;
    pollfd readable{descriptor_, POLLIN, 0};
    if (poll(&readable, 1, glance_ms) <= 0) {
      waited += glance_ms / 1000.0;
      if (waited >= patience.count()) return std::nullopt;
      continue;
    }
    std::array<char, 4096> bytes{};
    const ssize_t count = read(descriptor_, bytes.data(), bytes.size());
    closed_ = count <= 0;
    if (!closed_) received_.append(bytes.data(), count);
  }
  std::string line = received_.substr(0, end);
  received_.erase(0, end + 1);
  return line;
}

LineSocket socket_to_parent() {
  // Or a compiler that the driver starts would keep the socket open after a crash.
  if (fcntl(worker_descriptor, F_SETFD, FD_CLOEXEC) != 0)
    throw InputError("this command is only for clproof itself to start");
  return LineSocket(worker_descriptor);
}

Child::Child(const std::vector<std::string>& command) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) cannot_start();
  const pid_t parent = getpid();
  id_ = fork();
  if (id_ == 0) become(arguments.data(), ends[1], parent);
  close(ends[1]);
  if (id_ < 0) {
    close(ends[0]);
    cannot_start();
  }
  descriptor_ = ends[0];
  socket_ = LineSocket(descriptor_);
}

Child::~Child() {
  if (id_ > 0) end();
  close(descriptor_);
}

std::string Child::end() {
  kill(id_, SIGKILL);
  int status = 0;
  waitpid(std::exchange(id_, -1), &status, 0);
  if (!WIFSIGNALED(status)) return fmt::format("the process exited with {}", WEXITSTATUS(status));
  const char* name = sigabbrev_np(WTERMSIG(status));
  return fmt::format("the process died of SIG{}", name == nullptr ? "RT" : name);
}

}  // namespace clproof
