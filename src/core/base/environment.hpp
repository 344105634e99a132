#pragma once

#include <cstdlib>
#include <string>

namespace clproof {

/// A variable's value, which is empty if it is not set.
inline std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace clproof
