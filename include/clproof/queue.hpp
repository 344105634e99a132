#pragma once

#include <clproof/api.hpp>
#include <clproof/buffer.hpp>
#include <clproof/kernel.hpp>
#include <clproof/timing.hpp>

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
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
  /// Waits, then gives the time that the device spent on the command. If the driver has no figure,
  /// or the host's clock contradicts it, this is the host's time from enqueueing the command to the
  /// end of the first wait.
  double seconds() const;
  cl_event handle() const;

 private:
  friend class Queue;
  struct CLPROOF_PRIVATE State;
  std::shared_ptr<State> state_;
};

/// Runs commands in order. Copies share it.
class CLPROOF_API Queue {
 public:
  /// The last copy waits for all commands when it is destroyed.
  explicit Queue(Context context);

  /// Shares a queue that other code made, with its context and device, and retains it. Destroying
  /// this waits for nothing. Throws InputError for an out-of-order queue.
  static Queue adopt(cl_command_queue handle);

  /// A wait list: every later command waits for `events`, which may come from any queue of the same
  /// context. It returns at once, as in `queue.after({upload}).launch(...)`.
  Queue& after(const std::vector<Event>& events);

  /// Copies `values` into `buffer`, from its element `first` on. It blocks.
  template <class T>
  Event write(const Buffer<T>& buffer, std::span<const std::type_identity_t<T>> values,
              std::size_t first = 0) {
    return write_bytes(buffer, byte_offset(buffer, first), std::as_bytes(values), CL_TRUE);
  }

  /// Fills `values` from `buffer`, from its element `first` on. It blocks.
  template <class T>
  Event read(const Buffer<T>& buffer, std::span<std::type_identity_t<T>> values,
             std::size_t first = 0) {
    return read_bytes(buffer, byte_offset(buffer, first), std::as_writable_bytes(values), CL_TRUE);
  }

  template <class T>
  std::vector<T> read(const Buffer<T>& buffer) {
    std::vector<T> values(buffer.size());
    read(buffer, values);
    return values;
  }

  /// As `write`, but it returns at once. Keep `values` alive and unchanged until the event ends.
  template <class T>
  Event write_async(const Buffer<T>& buffer, std::span<const std::type_identity_t<T>> values,
                    std::size_t first = 0) {
    return write_bytes(buffer, byte_offset(buffer, first), std::as_bytes(values), CL_FALSE);
  }

  /// A temporary vector would be freed during the transfer.
  template <class T>
  Event write_async(const Buffer<T>& buffer, const std::vector<T>&& values,
                    std::size_t first = 0) = delete;

  /// As `read`, but it returns at once. Keep `values` alive and unused until the event ends.
  template <class T>
  Event read_async(const Buffer<T>& buffer, std::span<std::type_identity_t<T>> values,
                   std::size_t first = 0) {
    return read_bytes(buffer, byte_offset(buffer, first), std::as_writable_bytes(values), CL_FALSE);
  }

  /// Sets `count` elements from `first` on, or all the rest. It returns at once if the size of `T`
  /// is a power of two up to 128 bytes, and blocks otherwise.
  template <class T>
  Event fill(const Buffer<T>& buffer, const std::type_identity_t<T>& value, std::size_t first = 0,
             std::optional<std::size_t> count = {}) {
    const std::size_t offset = byte_offset(buffer, first);
    const std::size_t bytes = byte_offset(buffer, count.value_or(buffer.size() - first));
    return fill_bytes(buffer, offset, bytes, std::as_bytes(std::span(&value, 1)));
  }

  /// Copies `count` elements, or all the rest of `from`, on the device. It returns at once.
  template <class T>
  Event copy(const Buffer<T>& from, const Buffer<T>& to, std::size_t from_first = 0,
             std::size_t to_first = 0, std::optional<std::size_t> count = {}) {
    const std::size_t offset = byte_offset(from, from_first);
    const std::size_t bytes = byte_offset(from, count.value_or(from.size() - from_first));
    return copy_bytes(from, to, offset, byte_offset(to, to_first), bytes);
  }

  /// Waits for every command.
  void finish();

  /// Starts `kernel` and returns at once. With no arguments, it keeps those already set.
  template <class... Arguments>
  Event launch(Kernel& kernel, const Range& range, const Arguments&... arguments) {
    kernel.set_arguments(arguments...);
    return enqueue(kernel, range);
  }

  const Context& context() const { return context_; }
  cl_command_queue handle() const { return handle_.get(); }

 private:
  template <class T>
  friend class Mapping;

  CLPROOF_PRIVATE Queue(Context context, std::shared_ptr<_cl_command_queue> handle);

  template <class T>
  static std::size_t byte_offset(const Buffer<T>& buffer, std::size_t elements) {
    return require_within(elements, buffer.size()) * sizeof(T);
  }
  static std::size_t require_within(std::size_t elements, std::size_t size);
  Event write_bytes(const Memory& memory, std::size_t offset, std::span<const std::byte> bytes,
                    cl_bool blocking);
  Event read_bytes(const Memory& memory, std::size_t offset, std::span<std::byte> bytes,
                   cl_bool blocking);
  Event fill_bytes(const Memory& memory, std::size_t offset, std::size_t bytes,
                   std::span<const std::byte> pattern);
  Event copy_bytes(const Memory& from, const Memory& to, std::size_t from_offset,
                   std::size_t to_offset, std::size_t bytes);
  Event enqueue(const Kernel& kernel, const Range& range);
  CLPROOF_PRIVATE Event submit(std::string command, const std::function<cl_int(cl_event*)>& call);

  Context context_;
  std::shared_ptr<_cl_command_queue> handle_;
};

}  // namespace clproof
