#pragma once

#include "objects.hpp"

#include <functional>

namespace clproof::recorder {

/// A launch as the program asked for it.
struct Launch {
  cl_command_queue queue = nullptr;
  cl_kernel kernel = nullptr;
  /// It has only the range and the arguments' values.
  LaunchRecord record;
  std::span<const cl_event> waits;
  /// Why it cannot be captured, if that is already known.
  std::optional<Omission> omission;
  /// Passes it on to the driver.
  std::function<cl_int(cl_event*)> enqueue;
};

/// Makes the launch, counts it and times it. If it is sampled, this waits for it, and stores its
/// memory before and after. `event` is the program's own, and may be null.
cl_int make_launch(Launch launch, cl_event* event);
/// Counts a launch that is made in some other way.
void count_launch(cl_kernel kernel, Omission omission);

}  // namespace clproof::recorder
