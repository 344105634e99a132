#include "common/process.hpp"

#include <clproof/error.hpp>
#include <clproof/opencl.hpp>
#include <clproof/timing.hpp>
#include "common/console.hpp"
#include "common/signals.hpp"
#include "core/base/environment.hpp"
#include "core/base/option_error.hpp"
#include "core/base/temporary_folder.hpp"
#include "core/base/text.hpp"
#include "core/runtime/drivers.hpp"
#include "harness/workers/isolated_worker.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <new>
#include <optional>

namespace clproof {
namespace {

const Stopwatch process_stopwatch;

// A closed descriptor's number would go to the next file opened, which would then get our messages.
// Reading standard input and writing standard output still fail, as they should.
void occupy_closed_descriptors() {
  for (const auto& [descriptor, mode] :
       {std::pair(STDIN_FILENO, O_WRONLY), std::pair(STDOUT_FILENO, O_RDONLY),
        std::pair(STDERR_FILENO, O_WRONLY)}) {
    if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", mode);
  }
}

// How the command's messages name an option of a library call.
std::string flag_for(const std::string& option) {
  if (option == "compiler_flags") return "the --flags file";
  return option == "settings" ? "--set" : "--" + option;
}

void configure_memory() {
  // Large arrays are freed and allocated again at once. Keeping their pages saves page faults.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
  // Each of malloc's arenas reserves 64 MiB of address space, which 'ulimit -v' counts.
  if (const auto limit = address_space_limit())
    mallopt(M_ARENA_MAX, 1 + static_cast<int>(*limit >> 30U));
}

Exit report_opencl_error(const OpenClError& error, const std::vector<std::string>& words) {
  const bool has_flags = std::any_of(words.begin(), words.end(), [](const std::string& word) {
    return word.starts_with("--flags");
  });
  const bool refused = error.code() == CL_INVALID_BUILD_OPTIONS;
  const bool bad_flags = refused || (has_flags && error.code() == CL_BUILD_PROGRAM_FAILURE);
  warn(std::string(error.what()) +
       (bad_flags ? "; check the --flags file" : "; 'clproof check' tests the driver"));
  if (!refused) {
    for (const auto& [number, line] : numbered_lines(error.build_log()))
      print_to_stderr(printable(line) + '\n');
  }
  if (bad_flags) return Exit::bad_input;
  const bool unavailable =
      error.code() == CL_DEVICE_NOT_AVAILABLE || error.code() == CL_COMPILER_NOT_AVAILABLE;
  return unavailable ? Exit::unavailable : Exit::device_wrong;
}

}  // namespace

Exit run_guarded(const std::function<Exit(std::vector<std::string>)>& body,
                 const std::vector<std::string>& words) {
  const auto fail = [](Exit code, std::string_view message) {
    warn(message);
    return code;
  };
  try {
    return body(words);
  } catch (const OptionError& error) {
    return fail(Exit::bad_input, error.before + flag_for(error.option) + error.after);
  } catch (const InputError& error) {
    return fail(Exit::bad_input, error.what());
  } catch (const OutputError& error) {
    return fail(Exit::bad_input, error.what());
  } catch (const UnavailableError& error) {
    return fail(Exit::unavailable, error.what());
  } catch (const OpenClError& error) {
    return report_opencl_error(error, words);
  } catch (const Error& error) {
    return fail(Exit::device_wrong, error.what());
  } catch (const std::bad_alloc&) {
    return fail(Exit::bad_input, "out of memory; ask for a smaller job");
  } catch (const std::exception& error) {
    return fail(Exit::internal,
                std::string("an error in clproof or its host, not in the device: ") + error.what());
  }
}

Exit worse_of(Exit first, Exit second) {
  for (const Exit code : {Exit::device_wrong, Exit::internal, Exit::bad_input, Exit::unavailable}) {
    if (first == code || second == code) return code;
  }
  return Exit::done;
}

int run_process(int argc, char** argv, const std::function<Exit(std::vector<std::string>)>& body) {
  occupy_closed_descriptors();
  configure_memory();
  shows_worker_output = true;
  return static_cast<int>(run_guarded(
      [&](const std::vector<std::string>& words) {
        handle_signals();
        // A worker's parent names its temporary root, and removes it.
        std::optional<RemovedAtExit> removal;
        if (words != std::vector<std::string>{worker_name}) {
          const std::filesystem::path own = new_temporary_root();
          removal.emplace(own);
          setenv(temporary_root_variable, own.c_str(), 1);
        }
        // PoCL cannot compile without a cache folder.
        const std::string root = environment(temporary_root_variable);
        if (!pocl_cache_problem().empty() && mkdir(root.c_str(), S_IRWXU) == 0)
          setenv("POCL_CACHE_DIR", root.c_str(), 1);
        return body(words);
      },
      {argv + 1, argv + argc}));
}

double process_seconds() { return process_stopwatch.seconds(); }

}  // namespace clproof
