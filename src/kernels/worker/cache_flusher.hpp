#pragma once

#include <clproof/queue.hpp>

namespace clproof::kernels {

/// Pushes other data out of a device's caches by reading more than they hold. Writing would leave
/// dirty lines, and the next kernel would pay for them.
class CacheFlusher {
 public:
  explicit CacheFlusher(Queue queue);

  void flush();

 private:
  Queue queue_;
  Kernel kernel_;
  Buffer<cl_uint4> memory_;
};

}  // namespace clproof::kernels
