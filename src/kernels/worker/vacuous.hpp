#pragma once

#include "kernels/worker/binding.hpp"

#include <memory>
#include <vector>

namespace clproof::kernels {

/// Throws UnusableKernel if a pass would prove nothing: a kernel that does nothing would pass, or
/// one that writes only zeros or NaNs to an output.
void require_check_can_fail(const KernelDescription& description,
                            const std::vector<std::shared_ptr<const BoundBuffer>>& buffers);

/// Throws UnusableKernel, with words that all such errors share.
[[noreturn]] void refuse_vacuous_check(const KeyLocation& location, const std::string& why);

}  // namespace clproof::kernels
