#pragma once

#include <clproof/kernel.hpp>

#include <string>

namespace clproof {

/// Why a range's work-groups are not legal, with their size and the limit. It is empty if they are.
/// With no `kernel`, it is empty if they could be legal for some kernel.
std::string group_size_problem(const Range& range, const DeviceInfo& device,
                               const WorkGroupInfo* kernel = nullptr);

}  // namespace clproof
