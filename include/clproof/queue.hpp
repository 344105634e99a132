#pragma once

#include <clproof/api.hpp>
#include <clproof/buffer.hpp>
#include <clproof/kernel.hpp>
#include <clproof/timing.hpp>

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace clproof {

/// A command that has been queued. Copies share it.
class CLPROOF_API Event {
 public:
  /// Takes over a reference to `handle`. `command` names it in errors.
  Event(cl_event handle, Device device, std::string command);

  /// Blocks until the command ends. Throws OpenClError if it failed.
  void wait() const;
  /// Waits, then gives the time that the device spent on the command. Where the driver's figure
  /// disagrees with the host's clock, it gives the host's time from enqueueing to the first wait's
  /// end.
  double seconds() const;
  cl_event handle() const { return handle_.get(); }

 private:
  friend class Queue;
  CLPROOF_PRIVATE Event(cl_event handle, Device device, std::string command, const Stopwatch& age);

  std::shared_ptr<_cl_event> handle_;
  Device device_;
  std::string command_;
};

/// Runs commands in order. Transfers block, so that no command outlives the host memory it uses.
class CLPROOF_API Queue {
 public:
  explicit Queue(Context context);

  /// Fills the start of `buffer` from `values`.
  template <class T>
  Event write(const Buffer<T>& buffer, std::span<const std::type_identity_t<T>> values) {
    return write_bytes(buffer, std::as_bytes(values));
  }

  /// Fills `values` from the start of `buffer`.
  template <class T>
  Event read(const Buffer<T>& buffer, std::span<std::type_identity_t<T>> values) {
    return read_bytes(buffer, std::as_writable_bytes(values));
  }

  template <class T>
  std::vector<T> read(const Buffer<T>& buffer) {
    std::vector<T> values(buffer.size());
    read(buffer, values);
    return values;
  }

  /// Starts `kernel` and returns at once. With no arguments, it keeps those already set.
  template <class... Arguments>
  Event launch(Kernel& kernel, const Range& range, const Arguments&... arguments) {
    kernel.set_arguments(arguments...);
    return enqueue(kernel, range);
  }

  const Context& context() const { return context_; }
  cl_command_queue handle() const { return handle_.get(); }

 private:
  Event write_bytes(const Memory& memory, std::span<const std::byte> bytes);
  Event read_bytes(const Memory& memory, std::span<std::byte> bytes);
  Event enqueue(const Kernel& kernel, const Range& range);

  Context context_;
  std::shared_ptr<_cl_command_queue> handle_;
};

}  // namespace clproof
