#include "common/process.hpp"

#include <clproof/error.hpp>
#include <clproof/opencl.hpp>
#include <clproof/timing.hpp>
#include "base/text.hpp"
#include "common/console.hpp"

#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <new>

namespace clproof {
namespace {

constexpr std::array crash_signals{SIGSEGV, SIGBUS, SIGILL, SIGABRT};

const Stopwatch process_stopwatch;

std::array<std::atomic<const char*>, 8> unfinished_files;
std::atomic<bool> deferring;
std::atomic<int> deferred_signal;

void remove_unfinished_files() {
  for (const auto& file : unfinished_files) {
    if (const char* path = file.load()) unlink(path);
  }
}

// Ending at once, without waiting for a launch, is safe: outputs only appear by renaming.
extern "C" void on_interrupt(int number) {
  if (deferring && number != SIGPIPE) {
    deferred_signal = number;
    return;
  }
  remove_unfinished_files();
  static_cast<void>(std::signal(number, SIG_DFL));
  static_cast<void>(std::raise(number));
}

// A CPU driver runs kernels in this process.
extern "C" void on_crash(int /*number*/) {
  constexpr std::string_view message =
      "clproof: crashed, perhaps in the driver; 'clproof check' can find where\n";
  remove_unfinished_files();
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
  _exit(static_cast<int>(Exit::device_wrong));
}

void handle_signals() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    // Leave alone what the caller has chosen to ignore, as nohup does.
    if (std::signal(number, on_interrupt) == SIG_IGN)
      static_cast<void>(std::signal(number, SIG_IGN));
  }
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));  // So that it is a failed write.
  for (const int number : crash_signals) static_cast<void>(std::signal(number, on_crash));
}

Exit report(const OpenClError& error, bool has_flags) {
  const bool refused = error.code() == CL_INVALID_BUILD_OPTIONS;
  const bool bad_flags = refused || (has_flags && error.code() == CL_BUILD_PROGRAM_FAILURE);
  warn(std::string(error.what()) +
       (bad_flags ? "; check the --flags file" : "; 'clproof check' tests the driver"));
  if (!refused && !error.build_log().empty()) {
    for (const auto& [number, line] : numbered_lines(error.build_log())) {
      print_to_stderr(printable(line) + '\n');
    }
  }
  if (bad_flags) return Exit::bad_input;
  const bool absent =
      error.code() == CL_DEVICE_NOT_AVAILABLE || error.code() == CL_COMPILER_NOT_AVAILABLE;
  return absent ? Exit::unavailable : Exit::device_wrong;
}

}  // namespace

Exit run_guarded(const std::function<Exit(std::vector<std::string>)>& body,
                 const std::vector<std::string>& words) {
  const auto say = [](const char* message, Exit code) {
    warn(message);
    return code;
  };
  try {
    return body(words);
  } catch (const InputError& error) {
    return say(error.what(), Exit::bad_input);
  } catch (const OutputError& error) {
    return say(error.what(), Exit::bad_input);
  } catch (const UnavailableError& error) {
    return say(error.what(), Exit::unavailable);
  } catch (const OpenClError& error) {
    return report(error, std::any_of(words.begin(), words.end(), [](const std::string& word) {
                    return word.starts_with("--flags");
                  }));
  } catch (const std::bad_alloc&) {
    return say("out of memory; ask for a smaller job", Exit::bad_input);
  } catch (const Error& error) {
    return say(error.what(), Exit::device_wrong);
  } catch (const std::exception& error) {
    warn(std::string("an error in clproof or its host, not in the device: ") + error.what());
    return Exit::internal;
  }
}

Exit worse_of(Exit first, Exit second) {
  for (const Exit code : {Exit::device_wrong, Exit::internal, Exit::bad_input, Exit::unavailable}) {
    if (first == code || second == code) return code;
  }
  return Exit::done;
}

int run_process(int argc, char** argv, const std::function<Exit(std::vector<std::string>)>& body) {
  handle_signals();
  // Blocks and bands are freed and made again at once. Keeping their pages saves faulting them in.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
  return static_cast<int>(run_guarded(body, {argv + 1, argv + argc}));
}

double process_seconds() { return process_stopwatch.seconds(); }

void let_crashes_through() {
  for (const int number : crash_signals) static_cast<void>(std::signal(number, SIG_DFL));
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

std::filesystem::path sibling_program(const std::string& name) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path() / name;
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

}  // namespace clproof
