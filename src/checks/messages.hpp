#pragma once

#include "checks/case.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

// The runner and its child processes exchange these, one line of JSON each.

namespace clproof {

struct Order {
  std::size_t platform = 0;
  std::size_t device = 0;
  std::string flags;
  std::uint64_t passes = 1;
  std::vector<std::string> cases;
  /// All are built, so that the program is the same after a crash, but those before this not run.
  std::size_t first = 0;
};

struct Note {
  /// After `fault`, which is an error from the driver, the child exits: its state is suspect.
  enum class Kind { built, heartbeat, result, fault };
  Kind kind = Kind::heartbeat;
  /// A heartbeat uses only its clue, and a fault its detail.
  CaseResult result;
  double fraction = 0;
};

std::string encode(const Order& order);
std::string encode(const Note& note);
Order decode_order(const std::string& line);
/// A line that is not a note, from a child with corrupt memory, is a fault.
Note decode_note(const std::string& line);

}  // namespace clproof
