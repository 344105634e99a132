#pragma once

#include "core/base/child.hpp"

#include <string>

namespace clproof {

/// Keeps what a child prints in memory, so that a crash's report can quote the driver.
class HeldOutput {
 public:
  HeldOutput();
  HeldOutput(const HeldOutput&) = delete;
  HeldOutput& operator=(const HeldOutput&) = delete;
  ~HeldOutput();

  Child::Outputs outputs() const;
  /// What has come since the last call.
  std::string take() const;

 private:
  int descriptor_;
};

}  // namespace clproof
