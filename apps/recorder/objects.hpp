#pragma once

#include "interception.hpp"
#include "store.hpp"

#include <memory>
#include <set>

// What the recorder knows of a program's OpenCL objects.

namespace clproof::recorder {

// programs.cpp

DeviceRecord describe(cl_device_id device);
/// The last build of a program for a device. One that the recorder did not see has no source.
std::shared_ptr<const BuildRecord> build_of(cl_program program, cl_device_id device);

// memory.cpp

/// A buffer with all its sub-buffers, or an image.
struct Allocation {
  /// Notes a command that may write it. The queue is null if the command is being waited for.
  void touch(cl_command_queue queue) {
    is_set = true;
    ++version;
    if (queue != nullptr) queues.lock()->insert(queue);
  }

  std::uint64_t number = 0;
  std::atomic<bool> is_set = false;
  /// How many transfers into it have begun, and have been enqueued.
  std::atomic<std::uint64_t> writes_begun = 0;
  std::atomic<std::uint64_t> writes_enqueued = 0;
  /// Those that may still have commands that write it.
  Shared<std::set<cl_command_queue>> queues;
  /// It grows with each command that may write it.
  std::atomic<std::uint64_t> version = 0;
  /// As mapped memory may, and a read-only buffer that a kernel has written.
  std::atomic<bool> may_change_unseen = false;
  /// The version and the contents of each large input in it, by its origin and size.
  std::map<std::pair<std::size_t, std::size_t>, std::pair<std::uint64_t, Chunks>> stored;
};

struct MemoryObject {
  cl_mem handle = nullptr;
  std::shared_ptr<Allocation> allocation;
  /// It has no contents.
  MemoryRecord record;
};

// Each gives the object whose handle an argument's value is.
std::optional<MemoryObject> memory_named(std::string_view value);
std::optional<SamplerModes> sampler_named(std::string_view value);
/// For a program that may write memory in ways that the recorder does not see.
void take_all_memory_as_set();
bool is_set(const Allocation& allocation);
/// Whether it is a read-only buffer that is read again only if a command may have written it.
bool is_large_input(const MemoryObject& memory);

// contents.cpp

/// Reads each memory object into the store, unless that would pass the `limit` on disk.
std::optional<Omission> store_contents(cl_command_queue queue, std::span<const MemoryObject> memory,
                                       std::uint64_t limit, std::vector<Chunks>& contents);

// queues.cpp

/// Whether this thread is in an event's callback, where it must not wait for the device.
inline thread_local bool is_in_callback = false;
/// A capture holds this, so that no other launch, and no new user event, comes during it. It is not
/// taken in a callback, or if the capture may be waiting for a user event that this thread is to
/// set.
std::unique_lock<std::recursive_timed_mutex> hold_launches();
/// Whether any has not been set.
bool has_user_events();
/// Waits for the events, and for all that is in the queues. It gives false if one fails, or if they
/// seem to wait for a user event, which the program cannot set until this returns.
bool settle(const std::set<cl_command_queue>& queues, std::span<const cl_event> events,
            cl_command_queue own);

}  // namespace clproof::recorder
