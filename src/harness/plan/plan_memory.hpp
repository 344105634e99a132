#pragma once

#include <clproof/queue.hpp>
#include "harness/plan/plan.hpp"

#include <map>

namespace clproof {

/// A plan's buffers, images, sub-buffers and samplers on a device. The plan must outlive it.
class PlanMemory {
 public:
  PlanMemory(Queue queue, const TestPlan& plan) : queue_(std::move(queue)), plan_(plan) {}
  /// It has all of the plan's buffers, unset and with no guards.
  static PlanMemory unset(Queue queue, const TestPlan& plan);

  /// Makes the plan's next buffer. The `contents` may be empty, and include the guards.
  void add(std::span<const std::byte> contents = {}, std::size_t guard_bytes = 0);

  // These take a whole buffer or image, with its guards.
  void write(std::size_t buffer, std::span<const std::byte> contents);
  void read(std::size_t buffer, std::span<std::byte> contents);
  const Buffer<std::byte>& whole(std::size_t buffer) const { return objects_.at(buffer).whole; }

  /// What a buffer holds between its guards, gaps included.
  Array read(std::size_t buffer);
  void set_arguments(Kernel& kernel, const Launch& launch);

 private:
  struct Object {
    /// Of the images, only an image1d_buffer_t has this.
    Buffer<std::byte> whole;
    std::shared_ptr<_cl_mem> image;
    std::size_t guard_bytes = 0;
    /// Sub-buffers, by their origin and size.
    std::map<std::pair<std::size_t, std::size_t>, std::shared_ptr<_cl_mem>> parts;
  };

  void make_image(const PlanBuffer& buffer, Object& object) const;
  cl_mem memory_for(const Argument& argument);
  cl_sampler sampler_for(const SamplerModes& modes);

  Queue queue_;
  const TestPlan& plan_;
  std::vector<Object> objects_;
  std::map<SamplerModes, std::shared_ptr<_cl_sampler>> samplers_;
};

/// A buffer's values without its gaps, and sorted if they may come in any order.
Array values_in(const PlanBuffer& buffer, const Array& contents);

}  // namespace clproof
