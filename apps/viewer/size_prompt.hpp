#pragma once

#include "navigator.hpp"

#include <cstdint>
#include <string>

namespace clproof::viewer {

struct PictureSize {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
};

/// A picture's size, as the user types it.
class SizePrompt {
 public:
  void type(char character);
  void erase();
  std::string line() const;

  /// A width alone keeps the view's shape. Throws InputError.
  PictureSize size_for(const View& view) const;

 private:
  std::string typed_;
};

}  // namespace clproof::viewer
