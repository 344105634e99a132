#pragma once

#include "driver/builtins/form.hpp"

#include <memory>

namespace clproof::driver::builtins {

/// The case that makes a call on all 2^32 floats. The form has one operand, which is a float.
KernelCase sweep_of(std::shared_ptr<const Form> form, const Call& call);

}  // namespace clproof::driver::builtins
