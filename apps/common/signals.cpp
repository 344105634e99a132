#include "common/signals.hpp"

#include <clproof/timing.hpp>
#include "common/console.hpp"
#include "common/process.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <thread>
#include <utility>

namespace clproof {
namespace {

constexpr std::array crash_signals{SIGSEGV, SIGBUS, SIGILL, SIGABRT};

std::array<std::atomic<const char*>, 16> paths_to_remove;

// An interrupt waits for this lock, which also guards the variables below.
std::recursive_mutex interrupt_mutex;
// The source of the DeferredInterrupt that is alive, if one is, and the first signal that it got.
std::stop_source* deferring = nullptr;
int deferred_signal = 0;
Stopwatch since_deferred;

// Signal handlers call this, and std::filesystem::remove_all would allocate memory.
void remove_tree(int parent, const char* name) {
  if (unlinkat(parent, name, 0) == 0) return;
  const int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (folder < 0) return;
  alignas(dirent64) std::array<char, 512> entries{};
  for (ssize_t size = 0; (size = getdents64(folder, entries.data(), entries.size())) > 0;) {
    for (ssize_t at = 0; at < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(&entries[at]);
      at += entry->d_reclen;
      const std::string_view child = entry->d_name;
      if (child != "." && child != "..") remove_tree(folder, entry->d_name);
    }
  }
  close(folder);
  unlinkat(parent, name, AT_REMOVEDIR);
}

void remove_paths() {
  for (const auto& slot : paths_to_remove) {
    if (const char* path = slot.load()) remove_tree(AT_FDCWD, path);
  }
}

// Ending at once, without waiting for a launch, is safe: outputs only appear when committed.
extern "C" void die_of(int number) {
  remove_paths();
  static_cast<void>(std::signal(number, SIG_DFL));
  sigset_t own;
  sigemptyset(&own);
  sigaddset(&own, number);
  pthread_sigmask(SIG_UNBLOCK, &own, nullptr);
  static_cast<void>(std::raise(number));
}

void on_interrupt(int number) {
  const std::scoped_lock lock(interrupt_mutex);
  if (deferring != nullptr && deferred_signal == 0) {
    deferred_signal = number;
    since_deferred.reset();
    deferring->request_stop();
  }
  // `timeout` sends its signal twice.
  if (deferring == nullptr || since_deferred.seconds() > 1) die_of(number);
}

// A CPU driver runs kernels in this process.
extern "C" void on_crash(int /*number*/) {
  remove_paths();
  constexpr std::string_view message =
      "clproof: crashed, perhaps in the driver; 'clproof check' can find where\n";
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
  _exit(static_cast<int>(Exit::device_wrong));
}

// As under nohup.
bool is_ignored(int number) {
  struct sigaction action {};
  sigaction(number, nullptr, &action);
  return action.sa_handler == SIG_IGN;
}

}  // namespace

void handle_signals() {
  // The LLVM inside a driver replaces the handlers of interrupts, and swallows some. So every
  // thread blocks them, and one thread waits for them.
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  sigset_t wanted;
  sigemptyset(&wanted);
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU}) {
    if (!is_ignored(number) && sigismember(&blocked, number) == 0) sigaddset(&wanted, number);
  }
  pthread_sigmask(SIG_BLOCK, &wanted, nullptr);
  std::thread([wanted] {
    for (int number = 0; sigwait(&wanted, &number) == 0;) on_interrupt(number);
  }).detach();
  if (!is_ignored(SIGPIPE)) static_cast<void>(std::signal(SIGPIPE, die_of));
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));  // The write then fails instead.
  for (const int number : crash_signals) static_cast<void>(std::signal(number, on_crash));
}

void let_crashes_through() {
  for (const int number : crash_signals) static_cast<void>(std::signal(number, SIG_DFL));
}

RemovedAtExit::RemovedAtExit(std::string path) : path_(std::move(path)) {
  for (const char* vacant = nullptr;
       !paths_to_remove.at(slot_).compare_exchange_strong(vacant, path_.c_str()); vacant = nullptr)
    ++slot_;
}

RemovedAtExit::~RemovedAtExit() {
  const HeldSignals held;  // An interrupt may be reading the path.
  remove_tree(AT_FDCWD, path_.c_str());
  paths_to_remove[slot_] = nullptr;
}

DeferredInterrupt::DeferredInterrupt() {
  const std::scoped_lock lock(interrupt_mutex);
  deferring = &stop_;
}

DeferredInterrupt::~DeferredInterrupt() {
  const std::scoped_lock lock(interrupt_mutex);
  deferring = nullptr;
  if (deferred_signal != 0) die_of(deferred_signal);
}

HeldSignals::HeldSignals() : lock_(interrupt_mutex) {}

void GuardedFile::commit() {
  const HeldSignals held;
  OutputFile::commit();
}

bool GuardedFile::try_to_commit(std::string_view text) {
  return try_to_write([&] {
    write(text);
    commit();
  });
}

}  // namespace clproof
