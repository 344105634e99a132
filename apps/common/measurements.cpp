#include "common/measurements.hpp"

#include "harness/bench/benchmark.hpp"

#include <fmt/core.h>

namespace clproof {

void declare_scale(Arguments& arguments, double& scale) {
  arguments.option(
      "--scale", "FACTOR", "Multiply the size of each problem, from 0.0001 to 16 (1)",
      [&scale](const std::string& text) { require_valid_scale(scale = real_number(text)); });
}

void declare_timeout(Arguments& arguments, double& timeout) {
  arguments.option("--timeout", "SECONDS",
                   fmt::format("Give up on a device that is silent for this long ({})", timeout),
                   [&timeout](const std::string& text) { timeout = positive_number(text); });
}

}  // namespace clproof
