#pragma once

#include "core/formats/json.hpp"
#include "member.hpp"

#include <string>
#include <vector>

// A member's results, in each format. A fleet is large, so the text has few lines for each.

namespace clproof::fleet {

/// Such as "node7, rank 3, device 1 (NVIDIA H200, PCI ...)".
std::string label_of(const Member& member);
/// Its label and its fault, with no newline. It is empty for a healthy member.
std::string fault_line(const Member& member);

// Each says "ok", or gives the first failure and the number of them. `quiet` leaves out "ok".
std::string check_text(const Member& member, bool quiet, bool interrupted);
std::string bench_text(const Member& member, bool quiet);
/// A line for each fault that it found.
std::string reproducers_text(const Member& member);
/// A line for each benchmark that it is slow at.
std::string slowness_text(const Member& member);

/// One entry of "ranks".
Json rank_json(const Member& member);
/// The XML of a check, with a suite for each member.
std::string junit_of(const std::vector<Member>& members, bool interrupted);

}  // namespace clproof::fleet
