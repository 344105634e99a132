#pragma once

#include "common/report.hpp"
#include "kernels/tuning/tuner.hpp"

namespace clproof {

/// Tunes a kernel file on the report's last device, and reports it. Gives false if no candidate was
/// right.
bool tune_and_report(const ChosenKernel& kernel, const Device& device, KernelTunerSettings settings,
                     const std::stop_token& stop, bool quiet, Report& report);

}  // namespace clproof
