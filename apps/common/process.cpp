#include "common/process.hpp"

#include <clproof/error.hpp>
#include <clproof/opencl.hpp>
#include <clproof/timing.hpp>
#include "common/console.hpp"
#include "common/signals.hpp"
#include "core/base/environment.hpp"
#include "core/base/memory_limit.hpp"
#include "core/base/temporary_folder.hpp"
#include "core/base/text.hpp"
#include "core/runtime/pocl_cache.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <new>
#include <optional>

namespace clproof {
namespace {

const Stopwatch process_stopwatch;

// A closed descriptor's number would go to the next file that is opened, and messages with it.
// Reading standard input and writing standard output still fail, as they should.
void occupy_closed_descriptors() {
  for (const auto& [descriptor, mode] :
       {std::pair(STDIN_FILENO, O_WRONLY), std::pair(STDOUT_FILENO, O_RDONLY),
        std::pair(STDERR_FILENO, O_WRONLY)}) {
    if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", mode);
  }
}

// Python names itself here, because it cannot safely run code between its fork and exec.
void die_with_parent() {
  constexpr const char* variable = "CLPROOF_PARENT";
  const std::optional<pid_t> parent = parse_number<pid_t>(environment(variable));
  if (!parent) return;
  // Workers have another parent. No other thread reads the environment yet.
  unsetenv(variable);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != *parent) static_cast<void>(std::raise(SIGKILL));
}

void configure_memory() {
  // Blocks and bands are freed and made again at once. Keeping their pages saves faulting them in.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
  if (const auto limit = address_space_limit()) {
    // Each arena reserves 64 MiB of it.
    mallopt(M_ARENA_MAX, 1 + static_cast<int>(*limit >> 30U));
    // An exception that unwinds through a driver leaves its locks held, and the next call hangs.
    std::set_new_handler(end_at_memory_limit);
  }
}

// Stands in for PoCL's cache folder while that is read-only or full.
class SpareDriverCache {
 public:
  SpareDriverCache() {
    if (pocl_cache_problem().empty()) return;
    janitor_.emplace();
    try {
      // No other thread reads the environment yet.
      setenv("POCL_CACHE_DIR", folder_.emplace().path().c_str(), 1);
    } catch (const OutputError&) {
      janitor_.reset();  // Another driver needs neither, and PoCL's failure will name the folder.
    }
  }

 private:
  std::optional<Janitor> janitor_;
  std::optional<TemporaryFolder> folder_;
};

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
  // Such a failure may be the limit's doing. A wrong result is not.
  const auto blames_memory = [](const std::exception& error) {
    const std::optional<std::string> message = blame_on_memory_limit(error);
    if (message) warn(*message);
    return message.has_value();
  };
  try {
    return body(words);
  } catch (const InputError& error) {
    return say(error.what(), Exit::bad_input);
  } catch (const OutputError& error) {
    return say(error.what(), Exit::bad_input);
  } catch (const UnavailableError& error) {
    return blames_memory(error) ? Exit::bad_input : say(error.what(), Exit::unavailable);
  } catch (const OpenClError& error) {
    if (blames_memory(error)) return Exit::bad_input;
    return report(error, std::any_of(words.begin(), words.end(), [](const std::string& word) {
                    return word.starts_with("--flags");
                  }));
  } catch (const std::bad_alloc&) {
    return say("out of memory; ask for a smaller job", Exit::bad_input);
  } catch (const Error& error) {
    return say(error.what(), Exit::device_wrong);
  } catch (const std::exception& error) {
    if (blames_memory(error)) return Exit::bad_input;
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
  die_with_parent();
  occupy_closed_descriptors();
  configure_memory();
  return static_cast<int>(run_guarded(
      [&](const std::vector<std::string>& words) {
        std::optional<SpareDriverCache> spare;
        if (words != std::vector<std::string>{worker_name})
          spare.emplace();  // A worker inherits it.
        handle_signals();
        return body(words);
      },
      {argv + 1, argv + argc}));
}

double process_seconds() { return process_stopwatch.seconds(); }

}  // namespace clproof
