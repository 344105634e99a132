#pragma once

#include "checks/half/cases.hpp"

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace clproof::half {

/// Elements before the first output, and at least as many after the last.
inline constexpr std::size_t guard = 32;

/// The name that cases share if they can be in one program.
std::string batch_of(const Case& test);

struct Source {
  std::string text;
  /// For each case, the value of the kernel's `which`.
  std::vector<unsigned> selectors;
};

/// One kernel, `probe`, for cases of one batch and work-groups of up to `group_size`.
Source source_of(std::span<const Case> cases, std::size_t group_size);

}  // namespace clproof::half
