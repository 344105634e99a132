#pragma once

#include "common/process.hpp"
#include "harness/result.hpp"

namespace clproof {

/// An interrupted run goes on to end by its signal, whatever this gives.
inline Exit exit_for(Conclusion conclusion) {
  switch (conclusion) {
    case Conclusion::failed:
      return Exit::device_wrong;
    case Conclusion::incomplete:
      return Exit::internal;
    case Conclusion::unavailable:
    case Conclusion::all_skipped:
      return Exit::unavailable;
    case Conclusion::bad_input:
    case Conclusion::no_cases:
      return Exit::bad_input;
    default:
      return Exit::done;
  }
}

}  // namespace clproof
