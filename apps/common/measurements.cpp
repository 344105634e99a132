#include "common/measurements.hpp"

#include <clproof/error.hpp>

#include <fmt/core.h>

namespace clproof {

void declare_scale(Arguments& arguments, double& scale) {
  arguments.option("--scale", "FACTOR", "Multiply the size of each problem, from 0.0001 to 16 (1)",
                   [&scale](const std::string& text) {
                     scale = real_number(text);
                     if (scale < 1e-4 || scale > 16)
                       throw InputError("it must be from 0.0001 to 16");
                   });
}

void declare_timeout(Arguments& arguments, double& timeout) {
  arguments.option("--timeout", "SECONDS",
                   fmt::format("Give up on a device that is silent for this long ({})", timeout),
                   [&timeout](const std::string& text) { timeout = positive_number(text); });
}

}  // namespace clproof
