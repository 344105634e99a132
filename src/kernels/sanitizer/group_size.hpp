#pragma once

#include "kernels/sanitizer/instrument.hpp"
#include "kernels/sanitizer/launcher.hpp"

namespace clproof::kernels::sanitizer {

/// The range of the launch. A driver may choose another size of work-group for an
/// instrumented kernel, so where that matters, this has the size that it gives the plain one.
Range range_of_plain_launch(const InstrumentedBuilds& builds, LoadedLaunch& loaded);

}  // namespace clproof::kernels::sanitizer
