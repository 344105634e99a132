#include "common/signals.hpp"

#include "common/process.hpp"
#include "core/base/memory_limit.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <condition_variable>
#include <csignal>
#include <cstdlib>
#include <mutex>

namespace clproof {
namespace {

constexpr std::array crash_signals{SIGSEGV, SIGBUS, SIGILL, SIGABRT};

std::array<std::atomic<const char*>, 8> unfinished_files;
std::atomic<bool> deferring;
std::atomic<int> holders;
std::atomic<int> held_signal;
std::atomic<int> deferred_signal;
std::atomic<bool> is_worker;

void remove_unfinished_files() {
  for (const auto& file : unfinished_files) {
    if (const char* path = file.load()) unlink(path);
  }
}

[[noreturn]] void end_with(std::string_view message, Exit code) {
  remove_unfinished_files();
  for (const std::string_view part :
       {std::string_view("clproof: "), message, std::string_view("\n")}) {
    if (write(STDERR_FILENO, part.data(), part.size()) < 0) break;
  }
  _exit(static_cast<int>(code));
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
  remove_unfinished_files();
  die_of(number);
}

// A CPU driver runs kernels in this process.
extern "C" void on_crash(int number) {
  if (is_at_memory_limit()) end_at_memory_limit();
  if (is_worker) return die_of(number);
  end_with("crashed, perhaps in the driver; 'clproof check' can find where", Exit::device_wrong);
}

// The LLVM inside a driver replaces the handlers of these, and swallows them. So no handler gets
// them: every thread blocks them, and one waits for them.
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
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));  // So that it is a failed write.
  for (const int number : crash_signals) static_cast<void>(std::signal(number, on_crash));
}

void let_crashes_through() { is_worker = true; }

void end_at_memory_limit() {
  if (is_worker) _exit(memory_limit_exit_code);
  end_with(memory_limit_message, Exit::bad_input);
}

DeferredInterrupt::DeferredInterrupt()
    : watcher_([this](const std::stop_token& done) {
        // A signal handler may not request a stop itself.
        std::mutex mutex;
        std::condition_variable_any never;
        std::unique_lock lock(mutex);
        const auto doze = [&](int milliseconds) {
          never.wait_for(lock, done, std::chrono::milliseconds(milliseconds), [] { return false; });
          return !done.stop_requested();
        };
        while (deferred_signal == 0 && doze(20)) {
        }
        stop_.request_stop();
        doze(1000);  // `timeout` sends its signal twice.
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

GuardedFile::GuardedFile(const std::filesystem::path& path)
    : OutputFile(path), unfinished_(unfinished_path()) {
  for (const char* vacant = nullptr;
       !unfinished_files.at(slot_).compare_exchange_strong(vacant, unfinished_.c_str());
       vacant = nullptr) {
    ++slot_;
  }
}

GuardedFile::~GuardedFile() { unfinished_files[slot_] = nullptr; }

void GuardedFile::commit() {
  const HeldSignals held;
  OutputFile::commit();
}

}  // namespace clproof

// LLVM replaces the handler of SIGABRT with one that passes nothing on. A driver's calls to abort()
// come here instead, so that running out of memory in its compiler is reported like any crash.
extern "C" [[gnu::visibility("default")]] void abort() noexcept {
  clproof::on_crash(SIGABRT);
  _exit(128 + SIGABRT);
}

// A failed assertion does not reach that abort(), and PoCL asserts that a buffer was allocated.
// NOLINTNEXTLINE(readability-identifier-naming): the C library's name
extern "C" [[gnu::noreturn, gnu::visibility("default")]] void __assert_fail(
    const char* assertion, const char* file, unsigned line, const char* function) noexcept {
  if (clproof::is_at_memory_limit()) clproof::end_at_memory_limit();
  reinterpret_cast<decltype(&__assert_fail)>(dlsym(RTLD_NEXT, "__assert_fail"))(assertion, file,
                                                                                line, function);
  abort();
}
