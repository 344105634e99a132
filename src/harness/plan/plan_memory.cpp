#include "harness/plan/plan_memory.hpp"

#include "core/runtime/calls.hpp"

namespace clproof {
namespace {

constexpr std::array<std::size_t, 3> image_origin{};

}  // namespace

PlanMemory PlanMemory::unset(Queue queue, const TestPlan& plan) {
  PlanMemory memory(std::move(queue), plan);
  while (memory.objects_.size() < plan.buffers.size()) memory.add();
  return memory;
}

void PlanMemory::add(std::span<const std::byte> contents, std::size_t guard_bytes) {
  const PlanBuffer& buffer = plan_.buffers.at(objects_.size());
  Object& object = objects_.emplace_back(Object{.guard_bytes = guard_bytes});
  if (buffer.image) {
    make_image(buffer, object);
  } else if (guard_bytes == 0 && !contents.empty()) {
    object.whole = Buffer<std::byte>(queue_.context(), contents);
    return;
  } else {
    // No larger than it must be, so that a checking driver sees any read past its end.
    object.whole = Buffer<std::byte>(queue_.context(), buffer.bytes() + 2 * guard_bytes);
  }
  // Given at its creation, the guards' contents may not reach an NVIDIA GPU before a kernel that
  // takes only the sub-buffer.
  if (!contents.empty()) write(objects_.size() - 1, contents);
}

void PlanMemory::make_image(const PlanBuffer& buffer, Object& object) const {
  const ImageShape& shape = buffer.image.value();
  const cl_image_format format{shape.order, shape.channel_type};
  cl_image_desc description = description_of(shape);
  if (shape.kind == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    object.whole = Buffer<std::byte>(queue_.context(), buffer.bytes());
    description.buffer = object.whole.handle();
  }
  // A device may be able to read a format that it cannot write.
  const cl_mem_flags flags =
      buffer.use == PlanBuffer::Use::input ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE;
  cl_int status = CL_SUCCESS;
  cl_mem image =
      clCreateImage(queue_.context().handle(), flags, &format, &description, nullptr, &status);
  check(status, "clCreateImage", queue_.context().device());
  object.image.reset(image, clReleaseMemObject);
}

void PlanMemory::write(std::size_t buffer, std::span<const std::byte> contents) {
  const std::optional<ImageShape>& image = plan_.buffers.at(buffer).image;
  if (!image) {
    queue_.write(whole(buffer), contents);
    return;
  }
  check(clEnqueueWriteImage(queue_.handle(), objects_[buffer].image.get(), CL_TRUE,
                            image_origin.data(), image->region.data(), 0, 0, contents.data(), 0,
                            nullptr, nullptr),
        "clEnqueueWriteImage", queue_.context().device());
}

void PlanMemory::read(std::size_t buffer, std::span<std::byte> contents) {
  const std::optional<ImageShape>& image = plan_.buffers.at(buffer).image;
  if (!image) {
    queue_.read(whole(buffer), contents);
    return;
  }
  check(clEnqueueReadImage(queue_.handle(), objects_[buffer].image.get(), CL_TRUE,
                           image_origin.data(), image->region.data(), 0, 0, contents.data(), 0,
                           nullptr, nullptr),
        "clEnqueueReadImage", queue_.context().device());
}

Array PlanMemory::read(std::size_t buffer) {
  const PlanBuffer& described = plan_.buffers.at(buffer);
  const std::size_t guard = objects_.at(buffer).guard_bytes;
  std::vector<std::byte> bytes(described.bytes() + 2 * guard);
  read(buffer, bytes);
  return Array(std::move(bytes), described.type)
      .slice(guard / size_of(described.type), described.size());
}

cl_mem PlanMemory::memory_for(const Argument& argument) {
  Object& object = objects_.at(argument.number);
  if (object.image) return object.image.get();
  if (object.guard_bytes == 0 && argument.part_bytes == 0) return object.whole.handle();
  const cl_buffer_region region{
      object.guard_bytes + argument.part_origin,
      argument.part_bytes == 0 ? plan_.buffers[argument.number].bytes() : argument.part_bytes};
  std::shared_ptr<_cl_mem>& part = object.parts[{region.origin, region.size}];
  if (part) return part.get();
  cl_int status = CL_SUCCESS;
  cl_mem made =
      clCreateSubBuffer(object.whole.handle(), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
  check(status, "clCreateSubBuffer", queue_.context().device());
  part.reset(made, clReleaseMemObject);
  return made;
}

cl_sampler PlanMemory::sampler_for(const SamplerModes& modes) {
  std::shared_ptr<_cl_sampler>& sampler = samplers_[modes];
  if (sampler) return sampler.get();
  cl_int status = CL_SUCCESS;
  cl_sampler made = clCreateSampler(queue_.context().handle(), modes.is_normalised,
                                    modes.addressing, modes.filter, &status);
  check(status, "clCreateSampler", queue_.context().device());
  sampler.reset(made, clReleaseSampler);
  return made;
}

void PlanMemory::set_arguments(Kernel& kernel, const Launch& launch) {
  for (unsigned index = 0; index < launch.arguments.size(); ++index) {
    const Argument& argument = launch.arguments[index];
    const auto set_handle = [&](const void* handle) {
      kernel.set_bytes(index, sizeof handle, static_cast<const void*>(&handle));
    };
    switch (argument.kind) {
      case Argument::Kind::value:
        kernel.set_bytes(index, argument.value.bytes().size(), argument.value.bytes().data());
        break;
      case Argument::Kind::null:
        kernel.set_argument(index, Memory());
        break;
      case Argument::Kind::local_memory:
        kernel.set_argument(index, LocalMemory{argument.number});
        break;
      case Argument::Kind::item_count:
        kernel.set_argument(index, static_cast<cl_uint>(plan_.items * argument.number));
        break;
      case Argument::Kind::buffer:
        set_handle(memory_for(argument));
        break;
      case Argument::Kind::sampler:
        set_handle(sampler_for(argument.sampler));
        break;
    }
  }
}

Array values_in(const PlanBuffer& buffer, const Array& contents) {
  if (buffer.unordered != 0) return sorted_records(contents, buffer.unordered);
  if (contents.size() == buffer.count) return contents;
  const Layout& layout = buffer.layout;
  std::vector<std::byte> values;
  for (std::size_t start = layout.offset; start < contents.size(); start += layout.stride) {
    const std::span<const std::byte> run = contents.slice(start, layout.length).bytes();
    values.insert(values.end(), run.begin(), run.end());
  }
  return {std::move(values), buffer.type};
}

}  // namespace clproof
