#pragma once

#include <clproof/queue.hpp>

#include <cstddef>
#include <memory>

namespace clproof {

/// Host memory that the queue's device can reach at the link's full speed.
std::shared_ptr<std::byte> pin_memory(const Queue& queue, std::size_t bytes);

}  // namespace clproof
