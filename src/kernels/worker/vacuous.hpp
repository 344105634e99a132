#pragma once

#include "kernels/worker/binding.hpp"

#include <memory>
#include <vector>

namespace clproof {

/// Throws UnusableKernel if a pass would prove nothing: a kernel that does nothing would pass, or
/// one that writes only zeros or NaNs to an output.
void require_check_can_fail(const KernelFile& file,
                            const std::vector<std::shared_ptr<const BoundBuffer>>& buffers);

/// Throws UnusableKernel, with words that all such errors share.
[[noreturn]] void refuse_vacuous_check(const Place& place, const std::string& why);

}  // namespace clproof
