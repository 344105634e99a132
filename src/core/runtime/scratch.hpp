#pragma once

#include <clproof/buffer.hpp>

#include <cstddef>

namespace clproof {

/// `buffer`, replaced by a larger one if it holds fewer than `size` elements.
template <class T>
const Buffer<T>& at_least(Buffer<T>& buffer, const Context& context, std::size_t size) {
  if (buffer.size() < size) {
    buffer = {};  // Free the old one first.
    buffer = Buffer<T>(context, size);
  }
  return buffer;
}

}  // namespace clproof
