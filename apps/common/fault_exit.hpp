#pragma once

#include "common/process.hpp"
#include "harness/workers/fault.hpp"

namespace clproof {

inline Exit exit_for(const Fault& fault) {
  if (fault.kind == Fault::Kind::unavailable) return Exit::unavailable;
  if (fault.kind == Fault::Kind::bad_input) return Exit::bad_input;
  return fault.kind == Fault::Kind::internal ? Exit::internal : Exit::device_wrong;
}

}  // namespace clproof
