#pragma once

#include <stdexcept>

namespace clproof::driver::generator {

/// A kernel has no single right answer, or runs for too long. Reducing makes many such kernels;
/// from the generator, it is a bug.
class Undefined : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

}  // namespace clproof::driver::generator
