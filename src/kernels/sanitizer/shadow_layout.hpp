#pragma once

#include <clproof/device.hpp>
#include "harness/plan/plan.hpp"
#include "kernels/sanitizer/instrumented.hpp"

namespace clproof::kernels::sanitizer {

/// Where the shadows of a launch lie. They take at most three times the buffers' size. If global
/// memory needs more, the launch is repeated for each part of it. If local memory has no room for
/// its own shadow, that is in global memory, and only some work-groups are launched at a time.
struct ShadowLayout {
  /// `range` replaces that of the plan's launch. Throws Obstacle.
  ShadowLayout(const Instrumented& kernel, const TestPlan& plan, const Range& range,
               const DeviceInfo& device);

  std::vector<clp_argument> arguments;
  /// Global memory's cells, those that one launch has a shadow for, and the words of each.
  std::size_t all_cells = 0;
  std::size_t cells_at_once = 1;
  std::size_t words_per_cell = 1;
  /// The size of one work-group's shadow.
  std::size_t local_words = 0;
  std::size_t all_groups = 1;
  /// It is 0 if the local shadow is in local memory.
  std::size_t groups_at_once = 0;
  /// What the instrumented source needs before it.
  std::string macros;
};

}  // namespace clproof::kernels::sanitizer
