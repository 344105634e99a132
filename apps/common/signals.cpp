#include "common/signals.hpp"

#include "common/console.hpp"
#include "common/process.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <utility>

namespace clproof {
namespace {

constexpr std::array crash_signals{SIGSEGV, SIGBUS, SIGILL, SIGABRT};

std::array<std::atomic<const char*>, 16> paths_to_remove;
std::atomic<bool> deferring;
std::atomic<int> deferred_signal;
std::atomic<int> holders;
std::atomic<int> held_signal;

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

void die_of(int number) {
  static_cast<void>(std::signal(number, SIG_DFL));
  sigset_t own;
  sigemptyset(&own);
  sigaddset(&own, number);
  pthread_sigmask(SIG_UNBLOCK, &own, nullptr);
  static_cast<void>(std::raise(number));
}

// Ending at once, without waiting for a launch, is safe: outputs only appear when committed.
extern "C" void on_interrupt(int number) {
  if (number != SIGPIPE && (deferring || holders > 0)) {
    (deferring ? deferred_signal : held_signal) = number;
    return;
  }
  remove_paths();
  die_of(number);
}

// A CPU driver runs kernels in this process.
extern "C" void on_crash(int /*number*/) {
  remove_paths();
  constexpr std::string_view message =
      "clproof: crashed, perhaps in the driver; 'clproof check' can find where\n";
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
  _exit(static_cast<int>(Exit::device_wrong));
}

// The LLVM inside a driver replaces the handlers of some signals, and swallows them. So every
// thread blocks those, and one thread waits for them.
void wait_for_signals(std::initializer_list<int> numbers) {
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  sigset_t wanted;
  sigemptyset(&wanted);
  for (const int number : numbers) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_IGN && sigismember(&blocked, number) == 0)
      sigaddset(&wanted, number);
  }
  pthread_sigmask(SIG_BLOCK, &wanted, nullptr);
  std::thread([wanted] {
    for (int number = 0; sigwait(&wanted, &number) == 0;) on_interrupt(number);
  }).detach();
}

}  // namespace

void handle_signals() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    // Leave alone what the caller has chosen to ignore, as nohup does.
    if (std::signal(number, on_interrupt) == SIG_IGN)
      static_cast<void>(std::signal(number, SIG_IGN));
  }
  wait_for_signals({SIGQUIT, SIGXCPU});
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
  remove_tree(AT_FDCWD, path_.c_str());
  paths_to_remove[slot_] = nullptr;
}

DeferredInterrupt::DeferredInterrupt()
    : watcher_([this](const std::stop_token& done) {
        // A signal handler may not request a stop itself.
        std::mutex mutex;
        std::condition_variable_any never;
        std::unique_lock lock(mutex);
        const auto sleep_unless_done = [&](int milliseconds) {
          never.wait_for(lock, done, std::chrono::milliseconds(milliseconds), [] { return false; });
          return !done.stop_requested();
        };
        while (deferred_signal == 0 && sleep_unless_done(20)) {
        }
        stop_.request_stop();
        sleep_unless_done(1000);  // `timeout` sends its signal twice.
        deferring = false;
      }) {
  deferring = true;
}

DeferredInterrupt::~DeferredInterrupt() {
  deferring = false;
  if (deferred_signal != 0) on_interrupt(deferred_signal);
}

HeldSignals::HeldSignals() { ++holders; }

HeldSignals::~HeldSignals() {
  if (--holders == 0 && held_signal != 0) on_interrupt(held_signal);
}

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
