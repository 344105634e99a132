#include "kernels/capture/capture.hpp"

#include <clproof/error.hpp>

#include "core/base/text.hpp"
#include "harness/workers/device_worker.hpp"
#include "kernels/capture/log_reader.hpp"
#include "kernels/capture/surroundings.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace clproof::kernels::capture {
namespace {

/// Unlike a Child, it keeps this process's streams, limits and terminal.
class RunningProgram {
 public:
  RunningProgram(const std::vector<std::string>& command,
                 const std::vector<std::string>& variables) {
    // It gets the signals that this process blocks or ignores for its own ends.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGXFSZ);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    const int error = posix_spawnp(&id_, command.at(0).c_str(), nullptr, &attributes,
                                   pointers_to(command).data(), pointers_to(variables).data());
    posix_spawnattr_destroy(&attributes);
    if (error != 0) {
      throw InputError(fmt::format("cannot start {}: {}", quote(command[0]),
                                   std::generic_category().message(error)));
    }
  }
  RunningProgram(const RunningProgram&) = delete;
  RunningProgram& operator=(const RunningProgram&) = delete;
  ~RunningProgram() { signal(SIGKILL); }

  pid_t id() const { return id_; }
  void signal(int number) const {
    if (!has_ended_) kill(id_, number);
  }
  bool has_ended() { return has_ended_ = has_ended_ || waitpid(id_, &status_, WNOHANG) != 0; }
  Child::Ending ending() const { return Child::Ending::of(status_); }

 private:
  pid_t id_ = 0;
  int status_ = 0;
  bool has_ended_ = false;
};

// The number may by now be another process's, or be from another namespace.
bool is_being_captured(pid_t process, const std::filesystem::path& folder) {
  std::ifstream variables(fmt::format("/proc/{}/environ", process));
  for (std::string each; std::getline(variables, each, '\0');) {
    if (each == fmt::format("{}={}", folder_variable, folder.string())) return true;
  }
  return false;
}

/// Adopts the processes that the program leaves running, for as long as it lasts.
class Orphans {
 public:
  explicit Orphans(const std::filesystem::path& folder) : counts_(folder / counts_file) {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
  }
  Orphans(const Orphans&) = delete;
  Orphans& operator=(const Orphans&) = delete;
  ~Orphans() { prctl(PR_SET_CHILD_SUBREAPER, 0); }

  /// Call it only once the program has ended.
  static bool remain() {
    pid_t ended = 0;
    while ((ended = waitpid(-1, nullptr, WNOHANG)) > 0) {
    }
    return ended == 0;
  }

  bool use_opencl() const {
    const int file = open(counts_.c_str(), O_RDONLY | O_CLOEXEC);
    const bool is_locked = flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(file);
    return is_locked;
  }

 private:
  std::filesystem::path counts_;
};

/// Ends the process of a launch that takes too long.
class Watchdog {
 public:
  Watchdog(double timeout, std::filesystem::path folder)
      : timeout_(timeout), folder_(std::move(folder)) {}

  void watch(LogReader& log) {
    const double now = clock_.seconds();
    std::erase_if(starts_, [&](const auto& each) { return !log.running().contains(each.first); });
    for (const auto& [launch, process] : log.running()) {
      double& start = starts_.try_emplace(launch, now).first->second;
      if (now - start < timeout_) continue;
      start = HUGE_VAL;
      if (!is_being_captured(process, folder_)) continue;
      kill(process, SIGKILL);
      log.set_fault(launch, {Fault::Kind::timeout,
                             fmt::format("it had not ended in {:g} s, so its process was killed; a "
                                         "longer --timeout may do",
                                         timeout_),
                             Phase::launch});
    }
  }

 private:
  double timeout_;
  std::filesystem::path folder_;
  AwakeClock clock_;
  std::map<std::uint64_t, double> starts_;
};

}  // namespace

Capture capture_program(const CaptureRequest& request, const std::filesystem::path& folder,
                        const std::stop_token& stop) {
  const Surroundings surroundings(request, folder);
  LogReader log(folder, surroundings.settings);
  Watchdog watchdog(request.timeout, folder);
  const Stopwatch running;
  const Orphans orphans(folder);
  RunningProgram program(request.command, surroundings.variables);
  const auto has_ended = [&] {
    log.read();
    watchdog.watch(log);
    return program.has_ended();
  };
  poll_until(has_ended, stop);
  // A terminal has sent Ctrl-C to the program too, so it first gets time to end in its own way.
  for (const int number : {0, SIGTERM, SIGKILL}) {
    program.signal(number);
    poll_until([&, waited = Stopwatch()] { return has_ended() || waited.seconds() > 2; });
  }
  Capture capture{.ending = program.ending(), .seconds = running.seconds()};
  // One may be about to load OpenCL, but others, such as a session's bus, never end.
  poll_until(
      [&, idle = Stopwatch()]() mutable {
        has_ended();
        if (orphans.use_opencl()) idle.reset();
        capture.has_left_processes = Orphans::remain();
        return !capture.has_left_processes || idle.seconds() > 3;
      },
      stop);
  log.read();
  for (const auto& [launch, process] : log.running()) {
    if (process != program.id() || !capture.ending.is_crash()) continue;
    log.set_fault(launch, {.kind = Fault::Kind::crash,
                           .detail = capture.ending.text,
                           .phase = Phase::launch,
                           .signal = capture.ending.signal});
  }
  log.finish(capture);
  return capture;
}

}  // namespace clproof::kernels::capture
