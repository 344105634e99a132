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
  /// Notes a command that may write it.
  void touch(cl_command_queue queue) {
    is_set = true;
    queues.lock()->insert(queue);
  }

  std::uint64_t number = 0;
  std::atomic<bool> is_set = false;
  /// How many transfers into it have begun, and have been enqueued.
  std::atomic<std::uint64_t> writes_begun = 0;
  std::atomic<std::uint64_t> writes_enqueued = 0;
  /// Those that may still have commands that write it.
  Shared<std::set<cl_command_queue>> queues;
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
/// Reads memory into the store, unless that would pass the `limit` on disk.
std::optional<Omission> store_contents(cl_command_queue queue, const MemoryObject& memory,
                                       std::uint64_t limit, Chunks& chunks);

// queues.cpp

/// Whether this thread is in an event's callback, where it must not wait for the device.
inline thread_local bool is_in_callback = false;
/// A capture holds this, so that no other launch, and no new user event, comes during it. In a
/// callback it holds nothing.
std::unique_lock<std::recursive_mutex> hold_launches();
/// Waits for the events, and for all that is in the queues. It gives false if one fails, or if they
/// seem to wait for a user event, which the program cannot set until this returns.
bool settle(const std::set<cl_command_queue>& queues, std::span<const cl_event> events,
            cl_command_queue own);

}  // namespace clproof::recorder
