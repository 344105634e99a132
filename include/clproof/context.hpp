#pragma once

#include <clproof/api.hpp>
#include <clproof/device.hpp>

#include <memory>

namespace clproof {

/// An OpenCL context, and the one device that is used in it. Copies share it.
class CLPROOF_API Context {
 public:
  explicit Context(Device device = default_device());

  /// Shares a context that other code made, and retains it. `device` picks one of its devices; the
  /// default is the first. Throws InputError if the context does not have that device.
  static Context adopt(cl_context handle, cl_device_id device = nullptr);

  const Device& device() const { return device_; }
  cl_context handle() const { return handle_.get(); }

 private:
  CLPROOF_PRIVATE Context(Device device, std::shared_ptr<_cl_context> handle);

  Device device_;
  std::shared_ptr<_cl_context> handle_;
};

}  // namespace clproof
