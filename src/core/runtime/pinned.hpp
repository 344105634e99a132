#pragma once

#include <clproof/queue.hpp>

#include <cstddef>
#include <memory>

namespace clproof {

/// Host memory that the queue's device can reach at the full speed of its bus.
std::shared_ptr<std::byte> pin_memory(const Queue& queue, std::size_t bytes);

}  // namespace clproof
