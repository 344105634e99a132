#pragma once

#include "core/runtime/includes.hpp"
#include "kernels/description/description.hpp"

#include <string>

namespace clproof::kernels {

/// The text and options that a driver is given to compile, and the headers that those may read.
struct KernelSource {
  /// `flags` are the compiler options of the whole run, whose -I folders are searched too.
  KernelSource(const KernelDescription& description, const std::string& flags);

  std::string text;
  std::string options;
  Headers headers;
};

}  // namespace clproof::kernels
