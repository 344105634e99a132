#pragma once

#include "core/runtime/includes.hpp"
#include "kernels/description/description.hpp"

#include <string>

namespace clproof {

/// What a driver is given to compile for a kernel file.
struct KernelSource {
  /// `flags` are the compiler options of the whole run, whose -I folders are searched too.
  KernelSource(const KernelFile& file, const std::string& flags);

  std::string text;
  std::string options;
  Headers headers;
};

}  // namespace clproof
