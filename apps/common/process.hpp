#pragma once

#include "harness/result.hpp"

#include <functional>
#include <string>
#include <vector>

namespace clproof {

enum class Exit { done = 0, device_wrong = 1, bad_input = 2, unavailable = 3, internal = 4 };

/// An interrupted run goes on to end by its signal, whatever this gives.
inline Exit exit_for(Conclusion conclusion) {
  switch (conclusion) {
    case Conclusion::failed:
      return Exit::device_wrong;
    case Conclusion::incomplete:
      return Exit::internal;
    case Conclusion::unavailable:
    case Conclusion::all_skipped:
      return Exit::unavailable;
    case Conclusion::bad_input:
    case Conclusion::no_cases:
      return Exit::bad_input;
    default:
      return Exit::done;
  }
}

/// The more serious of two exit codes. A wrong device is the most serious.
Exit worse_of(Exit first, Exit second);

/// Runs `body` on the arguments, and turns an exception into one line and an exit code.
Exit run_guarded(const std::function<Exit(std::vector<std::string>)>& body,
                 const std::vector<std::string>& words);

/// A whole `main`: it sets up signals, memory and temporary folders, then calls `run_guarded`.
int run_process(int argc, char** argv, const std::function<Exit(std::vector<std::string>)>& body);

/// The wall time since the program was loaded.
double process_seconds();

/// The hidden command that makes a program a worker, and the words that start this program as one.
inline constexpr const char* worker_name = "worker";
inline std::vector<std::string> worker_command() { return {"/proc/self/exe", worker_name}; }

}  // namespace clproof
