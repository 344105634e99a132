#pragma once

#include "kernels/sanitizer/parsing/simplifications.hpp"

#include <functional>

namespace clproof::kernels {

struct SourceReduction {
  /// Nothing if the source is not valid.
  std::function<std::optional<sanitizer::Simplifications>(const std::string&)> parse;
  /// It only gets valid sources.
  std::function<bool(const std::string&)> still_fails;
  std::function<bool()> has_time;
};

/// Makes every edit after which the source still fails. After a stop, it gives the source so far.
std::string reduce_source(sanitizer::Simplifications start, const SourceReduction& reduction);

}  // namespace clproof::kernels
