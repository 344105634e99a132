// Follows buffers, images and samplers, and whatever writes them.

#include "objects.hpp"

#include <tuple>

namespace clproof::recorder {
namespace {

using MemoryObjects = std::map<cl_mem, MemoryObject>;
using Samplers = std::map<cl_sampler, SamplerModes>;

std::atomic<bool> is_all_set = false;

template <class Objects>
std::optional<typename Objects::mapped_type> object_of(typename Objects::key_type handle) {
  const auto objects = lasting<Objects>().lock();
  const auto found = objects->find(handle);
  return found == objects->end() ? std::nullopt : std::optional(found->second);
}

template <class Objects>
std::optional<typename Objects::mapped_type> object_named(std::string_view value) {
  void* handle = nullptr;
  if (value.size() != sizeof handle) return std::nullopt;
  std::memcpy(static_cast<void*>(&handle), value.data(), sizeof handle);
  return object_of<Objects>(static_cast<Objects::key_type>(handle));
}

void describe_image(cl_mem image, cl_mem_object_type kind, MemoryRecord& record) {
  const auto size = [&](cl_image_info name) {
    return std::max<std::size_t>(ask<std::size_t>(below->clGetImageInfo, image, name), 1);
  };
  const auto format = ask<cl_image_format>(below->clGetImageInfo, image, CL_IMAGE_FORMAT);
  ImageShape shape{kind,
                   format.image_channel_order,
                   format.image_channel_data_type,
                   {size(CL_IMAGE_WIDTH), 1, 1}};
  if (kind == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
    shape.region[1] = size(CL_IMAGE_ARRAY_SIZE);
  } else if (kind != CL_MEM_OBJECT_IMAGE1D && kind != CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    shape.region[1] = size(CL_IMAGE_HEIGHT);
  }
  if (kind == CL_MEM_OBJECT_IMAGE3D) shape.region[2] = size(CL_IMAGE_DEPTH);
  if (kind == CL_MEM_OBJECT_IMAGE2D_ARRAY) shape.region[2] = size(CL_IMAGE_ARRAY_SIZE);
  record.bytes = shape.pixels() * size(CL_IMAGE_ELEMENT_SIZE);
  record.image = shape;
}

cl_mem follow(cl_mem handle, bool starts_set) {
  static std::atomic<std::uint64_t> allocations = 0;
  if (handle == nullptr) return nullptr;
  const auto about = [&]<class T>(T /*zero*/, cl_mem_info name) {
    return ask<T>(below->clGetMemObjectInfo, handle, name);
  };
  const auto flags = about(cl_mem_flags(), CL_MEM_FLAGS);
  MemoryObject object{handle};
  if (const auto parent = object_of<MemoryObjects>(about(cl_mem(), CL_MEM_ASSOCIATED_MEMOBJECT))) {
    object.allocation = parent->allocation;
  } else {
    object.allocation = std::make_shared<Allocation>();
    object.allocation->number = ++allocations;
    object.allocation->is_set =
        starts_set || (flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR)) != 0;
    object.allocation->may_change_unseen = starts_set || (flags & CL_MEM_USE_HOST_PTR) != 0;
  }
  object.record = {.allocation = object.allocation->number,
                   .origin = about(std::size_t(), CL_MEM_OFFSET),
                   .bytes = about(std::size_t(), CL_MEM_SIZE),
                   .is_read_only = (flags & CL_MEM_READ_ONLY) != 0};
  if (const auto kind = about(cl_mem_object_type(), CL_MEM_TYPE); kind != CL_MEM_OBJECT_BUFFER)
    describe_image(handle, kind, object.record);
  (*lasting<MemoryObjects>().lock())[handle] = object;
  below->clSetMemObjectDestructorCallback(
      handle, [](cl_mem gone, void* /*data*/) { lasting<MemoryObjects>().lock()->erase(gone); },
      nullptr);
  return handle;
}

// The host must be able to read it. Memory from OpenGL, or with properties, may have been filled
// elsewhere.
template <std::size_t Flags, bool StartsSet = false>
struct Creation {
  cl_mem operator()(auto call, auto... given) const {
    std::tuple arguments(given...);
    std::get<Flags>(arguments) &= ~cl_mem_flags{CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY};
    return follow(std::apply(call, arguments), StartsSet);
  }
};

template <std::size_t Target, bool Maps = false>
struct Transfer {
  auto operator()(auto call, cl_command_queue queue, auto... rest) const {
    const auto target = object_of<MemoryObjects>(std::get<Target>(std::tuple(queue, rest...)));
    if (!target) return call(queue, rest...);
    ++target->allocation->writes_begun;
    if (Maps) target->allocation->may_change_unseen = true;
    const auto result = call(queue, rest...);
    target->allocation->touch(queue);
    ++target->allocation->writes_enqueued;
    return result;
  }
};

struct SamplerCreation {
  cl_sampler operator()(auto call, auto... given) const {
    cl_sampler sampler = call(given...);
    if (sampler == nullptr) return nullptr;
    const auto mode = [&](cl_sampler_info name) {
      return ask<cl_uint>(below->clGetSamplerInfo, sampler, name);
    };
    const SamplerModes modes{mode(CL_SAMPLER_NORMALIZED_COORDS), mode(CL_SAMPLER_ADDRESSING_MODE),
                             mode(CL_SAMPLER_FILTER_MODE)};
    (*lasting<Samplers>().lock())[sampler] = modes;
    return sampler;
  }
};

}  // namespace

std::optional<MemoryObject> memory_named(std::string_view value) {
  return object_named<MemoryObjects>(value);
}

std::optional<SamplerModes> sampler_named(std::string_view value) {
  return object_named<Samplers>(value);
}

void take_all_memory_as_set() { is_all_set = true; }

bool is_set(const Allocation& allocation) { return is_all_set || allocation.is_set; }

bool is_large_input(const MemoryObject& memory) {
  return memory.record.is_read_only && !memory.record.image &&
         memory.record.bytes >= 16 * chunk_bytes && !memory.allocation->may_change_unseen &&
         !is_all_set;
}

void intercept_memory(Interception& calls) {
  using Table = cl_icd_dispatch;
  calls.add<&Table::clCreateBuffer>(Creation<1>());
  calls.add<&Table::clCreateSubBuffer>(Creation<1>());
  calls.add<&Table::clCreateImage>(Creation<1>());
  calls.add<&Table::clCreateImage2D>(Creation<1>());
  calls.add<&Table::clCreateImage3D>(Creation<1>());
  calls.add<&Table::clCreateBufferWithProperties>(Creation<2, true>());
  calls.add<&Table::clCreateImageWithProperties>(Creation<2, true>());
  calls.add<&Table::clCreateFromGLBuffer>(Creation<1, true>());
  calls.add<&Table::clCreateFromGLTexture>(Creation<1, true>());

  calls.add<&Table::clEnqueueWriteBuffer>(Transfer<1>());
  calls.add<&Table::clEnqueueWriteBufferRect>(Transfer<1>());
  calls.add<&Table::clEnqueueWriteImage>(Transfer<1>());
  calls.add<&Table::clEnqueueFillBuffer>(Transfer<1>());
  calls.add<&Table::clEnqueueFillImage>(Transfer<1>());
  calls.add<&Table::clEnqueueMapBuffer>(Transfer<1, true>());
  calls.add<&Table::clEnqueueMapImage>(Transfer<1>());
  calls.add<&Table::clEnqueueUnmapMemObject>(Transfer<1>());
  calls.add<&Table::clEnqueueCopyBuffer>(Transfer<2>());
  calls.add<&Table::clEnqueueCopyBufferRect>(Transfer<2>());
  calls.add<&Table::clEnqueueCopyImage>(Transfer<2>());
  calls.add<&Table::clEnqueueCopyImageToBuffer>(Transfer<2>());
  calls.add<&Table::clEnqueueCopyBufferToImage>(Transfer<2>());
  calls.add<&Table::clEnqueueNativeKernel>([](auto call, auto... rest) {
    take_all_memory_as_set();
    return call(rest...);
  });

  calls.add<&Table::clCreateSampler>(SamplerCreation());
  calls.add<&Table::clCreateSamplerWithProperties>(SamplerCreation());
}

}  // namespace clproof::recorder
