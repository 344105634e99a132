#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace clproof {

inline constexpr const char* fleet_worker_name = "worker";
inline constexpr const char* reply_is_ready = "ready";
/// What one MPI message can hold.
inline constexpr std::size_t largest_reply_mib = 2047;

/// The life of a station's child. `words` are its name, its place on the host, the file for its
/// replies, and the command line.
void serve_station(const std::vector<std::string>& words);

}  // namespace clproof
