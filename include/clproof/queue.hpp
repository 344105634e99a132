#pragma once

#include <clproof/api.hpp>
#include <clproof/buffer.hpp>
#include <clproof/kernel.hpp>
#include <clproof/timing.hpp>

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <ranges>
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

  /// Shares an event that other code made, and retains it. Its queue must have been flushed.
  static Event adopt(const Context& context, cl_event handle);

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

/// Runs commands in order. Copies share it. Elements past the end of a buffer throw InputError.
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
    return write_region(region_of(buffer, first, values.size()), values.data(), CL_TRUE);
  }

  /// Fills `values` from `buffer`, from its element `first` on. It blocks.
  template <class T>
  Event read(const Buffer<T>& buffer, std::span<std::type_identity_t<T>> values,
             std::size_t first = 0) {
    return read_region(region_of(buffer, first, values.size()), values.data(), CL_TRUE);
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
    return write_region(region_of(buffer, first, values.size()), values.data(), CL_FALSE);
  }

  /// A temporary container would be freed during the transfer.
  template <class T, class Values>
  requires(!std::ranges::borrowed_range<Values>) Event
      write_async(const Buffer<T>& buffer, Values&& values, std::size_t first = 0)
  = delete;

  /// As `read`, but it returns at once. Keep `values` alive and unused until the event ends.
  template <class T>
  Event read_async(const Buffer<T>& buffer, std::span<std::type_identity_t<T>> values,
                   std::size_t first = 0) {
    return read_region(region_of(buffer, first, values.size()), values.data(), CL_FALSE);
  }

  /// Sets `count` elements from `first` on, or all the rest. It returns at once if the size of `T`
  /// is a power of two up to 128 bytes, and blocks otherwise.
  template <class T>
  Event fill(const Buffer<T>& buffer, const std::type_identity_t<T>& value, std::size_t first = 0,
             std::optional<std::size_t> count = {}) {
    return fill_region(region_of(buffer, first, count), std::as_bytes(std::span(&value, 1)));
  }

  /// Copies `count` elements, or all the rest of `from`, on the device. It returns at once.
  template <class T>
  Event copy(const Buffer<T>& from, const Buffer<T>& to, std::size_t from_first = 0,
             std::size_t to_first = 0, std::optional<std::size_t> count = {}) {
    const Region source = region_of(from, from_first, count);
    return copy_region(source, region_of(to, to_first, source.bytes / sizeof(T)));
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

  struct Region {
    cl_mem memory;
    std::size_t offset;
    std::size_t bytes;
  };
  template <class T>
  static Region region_of(const Buffer<T>& buffer, std::size_t first,
                          std::optional<std::size_t> count) {
    const std::size_t elements = require_within(first, count, buffer.size());
    return {buffer.handle(), first * sizeof(T), elements * sizeof(T)};
  }
  /// Gives `count`, or else the number of elements from `first` on.
  static std::size_t require_within(std::size_t first, std::optional<std::size_t> count,
                                    std::size_t size);
  Event write_region(const Region& to, const void* from, cl_bool blocking);
  Event read_region(const Region& from, void* to, cl_bool blocking);
  Event fill_region(const Region& region, std::span<const std::byte> pattern);
  Event copy_region(const Region& from, const Region& to);
  Event enqueue(const Kernel& kernel, const Range& range);
  CLPROOF_PRIVATE Event submit(std::string command, const std::function<cl_int(cl_event*)>& call);

  Context context_;
  std::shared_ptr<_cl_command_queue> handle_;
};

}  // namespace clproof
