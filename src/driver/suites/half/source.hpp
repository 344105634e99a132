#pragma once

#include <clproof/device.hpp>
#include "driver/suites/half/cases.hpp"

#include <map>
#include <span>
#include <string>

namespace clproof::driver::half {

/// The name that cases share if they can be in one program.
std::string batch_of(const Case& test);

/// One kernel, `probe`, for cases of one batch.
struct BatchSource {
  BatchSource(std::span<const Case> cases, const DeviceInfo& device);

  std::string text;
  /// The value of the kernel's `which` for each case's name.
  std::map<std::string, unsigned> selectors;
};

}  // namespace clproof::driver::half
