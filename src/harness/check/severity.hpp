#pragma once

#include "harness/check/case.hpp"

namespace clproof {

/// What a failure does to a program that meets it, the most serious first.
enum class Severity {
  wrong_result,
  crash,
  hang,
  failed_call,
  build_failure,
  /// A result is wrong only where an operand is a zero, an infinity or a NaN.
  special_value,
  wrong_error_code,
  sign_of_zero,
};

Severity severity_of(const CaseResult& failure);
std::string_view name_of(Severity severity);

}  // namespace clproof
