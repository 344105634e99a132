#include "core/runtime/pinned.hpp"

#include <clproof/mapping.hpp>

#include <algorithm>
#include <new>

namespace clproof {

std::shared_ptr<std::byte> pin_memory(const Queue& queue, std::size_t bytes) {
  if (queue.context().device().info().shares_host_memory) {
    constexpr std::align_val_t page{4096};
    return {static_cast<std::byte*>(operator new(bytes, page)),
            [](std::byte* memory) { operator delete(memory, page); }};
  }
  const auto mapping = std::make_shared<Mapping<std::byte>>(
      queue, Buffer<std::byte>::pinned(queue.context(), std::max<std::size_t>(bytes, 1)));
  return {mapping, mapping->data()};
}

}  // namespace clproof
