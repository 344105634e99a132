#pragma once

#include <clproof/api.hpp>
#include <clproof/device.hpp>

#include <memory>

namespace clproof {

/// The home of one device's programs, buffers and queues. Copies share it.
class CLPROOF_API Context {
 public:
  explicit Context(Device device = default_device());

  const Device& device() const { return device_; }
  cl_context handle() const { return handle_.get(); }

 private:
  Device device_;
  std::shared_ptr<_cl_context> handle_;
};

}  // namespace clproof
