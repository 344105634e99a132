// Sharing OpenCL objects with other code, wait lists, transfers that do not block, and mappings.

#include <clproof/clproof.hpp>
#include "core/base/temporary_folder.hpp"

#include <gmock/gmock.h>

#include <array>
#include <chrono>
#include <numeric>
#include <thread>

namespace clproof {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr const char* twice_source =
    "kernel void twice(global int* x) { x[get_global_id(0)] *= 2; }";

template <class Values>
concept CanWriteAsync = requires(Queue queue, Buffer<int> buffer) {
  queue.write_async(buffer, std::declval<Values>());
};
static_assert(CanWriteAsync<std::vector<int>&> && CanWriteAsync<std::span<int>>);
static_assert(!CanWriteAsync<std::vector<int>> && !CanWriteAsync<std::array<int, 3>>);

template <class Handle, class Getter>
cl_uint references(Getter get, Handle handle, cl_uint name) {
  cl_uint count = 0;
  EXPECT_EQ(get(handle, name, sizeof count, &count, nullptr), CL_SUCCESS);
  return count;
}

class Interop : public testing::Test {
 protected:
  cl_command_queue raw_queue(cl_command_queue_properties properties = 0) const {
    return clCreateCommandQueue(context.handle(), context.device().handle(), properties, nullptr);
  }

  Event user_event() const {
    return {clCreateUserEvent(context.handle(), nullptr), context.device(), "the gate"};
  }

  Context context;
  Queue queue{context};
};

TEST_F(Interop, AdoptedObjectsOutliveTheirOwnersReferences) {
  cl_device_id device = context.device().handle();
  cl_context own_context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue own_queue = clCreateCommandQueue(own_context, device, 0, nullptr);
  std::array values{1, 2, 3};
  cl_mem own_buffer =
      clCreateBuffer(own_context, CL_MEM_COPY_HOST_PTR, sizeof values, values.data(), nullptr);
  Queue adopted = Queue::adopt(own_queue);
  const auto buffer = Buffer<int>::adopt(adopted.context(), own_buffer);
  clReleaseMemObject(own_buffer);
  clReleaseCommandQueue(own_queue);
  clReleaseContext(own_context);

  EXPECT_EQ(adopted.context().handle(), own_context);
  Kernel kernel(Program(adopted.context(), twice_source), "twice");
  // The queue has no profiling, so this is the host's time.
  EXPECT_GT(adopted.launch(kernel, {{3}, {1}}, buffer).seconds(), 0);
  EXPECT_THAT(adopted.read(buffer), ElementsAre(2, 4, 6));
}

TEST_F(Interop, AdoptingTakesOneReferenceAndGivesItBack) {
  const Buffer<int> buffer(context, 1);
  const Event event = user_event();
  clSetUserEventStatus(event.handle(), CL_COMPLETE);
  const auto counts = [&] {
    return std::vector{references(clGetContextInfo, context.handle(), CL_CONTEXT_REFERENCE_COUNT),
                       references(clGetCommandQueueInfo, queue.handle(), CL_QUEUE_REFERENCE_COUNT),
                       references(clGetMemObjectInfo, buffer.handle(), CL_MEM_REFERENCE_COUNT),
                       references(clGetEventInfo, event.handle(), CL_EVENT_REFERENCE_COUNT)};
  };
  const std::vector before = counts();
  {
    const Queue same_queue = Queue::adopt(queue.handle());
    const auto same_buffer = Buffer<char>::adopt(context, buffer.handle());
    const Event same_event = Event::adopt(context, event.handle());
    EXPECT_EQ(same_buffer.size(), 4);
    EXPECT_THAT(counts(), ElementsAre(before[0] + 1, before[1] + 1, before[2] + 1, before[3] + 1));
  }
  EXPECT_EQ(counts(), before);
}

TEST_F(Interop, WhatCannotBeAdoptedIsRefused) {
  const auto refuses = [](const auto& adopt, const char* cause) {
    EXPECT_THAT(adopt, ThrowsMessage<InputError>(HasSubstr(cause)));
  };
  const Buffer<char> bytes(context, 6);
  refuses([&] { Buffer<int>::adopt(context, bytes.handle()); }, "6 bytes");
  refuses([&] { Buffer<char>::adopt(Context(), bytes.handle()); }, "another context");
  refuses([&] { Event::adopt(Context(), queue.fill(bytes, 0).handle()); }, "another context");

  const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
  const cl_image_desc shape{
      .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 1, .image_height = 1};
  cl_mem image = clCreateImage(context.handle(), 0, &format, &shape, nullptr, nullptr);
  refuses([&] { Buffer<char>::adopt(context, image); }, "an image");
  clReleaseMemObject(image);

  cl_command_queue unordered = raw_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  refuses([&] { Queue::adopt(unordered); }, "out of order");
  clReleaseCommandQueue(unordered);

  EXPECT_THROW(Context::adopt(nullptr), OpenClError);
  EXPECT_THROW(Queue::adopt(nullptr), OpenClError);
  EXPECT_THROW(Buffer<int>::adopt(context, nullptr), OpenClError);
}

// test_programs.py runs this with two devices.
TEST_F(Interop, AnyDeviceOfASharedContextBuildsAndCaches) {
  std::vector<cl_device_id> devices;
  for (const Device& device : choose_devices()) devices.push_back(device.handle());
  if (devices.size() < 2) GTEST_SKIP() << "it needs two devices";
  EXPECT_THROW(Context::adopt(context.handle(), devices[1]), InputError);
  cl_context shared = clCreateContext(nullptr, 2, devices.data(), nullptr, nullptr, nullptr);
  for (const std::size_t index : {0, 1}) {
    const Context adopted = Context::adopt(shared, devices[index]);
    EXPECT_EQ(adopted.device().info().index, choose_devices()[index].info().index);
    const TemporaryFolder cache;
    for (const auto origin : {Program::Origin::source, Program::Origin::cache}) {
      const Program program(adopted, twice_source, {.cache_directory = cache.path()});
      EXPECT_EQ(program.origin(), origin);
      Kernel kernel(program, "twice");
      Queue own(adopted);
      const Buffer<int> buffer(adopted, std::vector{4});
      own.launch(kernel, {{1}, {1}}, buffer);
      EXPECT_THAT(own.read(buffer), ElementsAre(8));
    }
  }
  clReleaseContext(shared);
}

TEST_F(Interop, TransfersReturnAtOnceAndEachQueueWaitsForItsList) {
  Kernel kernel(Program(context, twice_source), "twice");
  Queue uploads(context);
  Queue downloads(context);
  const Buffer<int> buffer(context, std::vector{5, 0, 0});
  const std::vector values{1, 2};
  std::vector results{-1, -1};
  const Event gate = user_event();

  const Event written = uploads.after({gate}).write_async(buffer, values, 1);
  const Event launched = queue.after({written}).launch(kernel, {{3}, {1}}, buffer);
  const Event read = downloads.after({written, launched}).read_async(buffer, results, 1);
  // A read that ignored its list would end in this time.
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  EXPECT_THAT(results, Each(-1));
  clSetUserEventStatus(gate.handle(), CL_COMPLETE);
  read.wait();
  EXPECT_THAT(results, ElementsAre(2, 4));
  EXPECT_THAT(queue.after({}).read(buffer), ElementsAre(10, 2, 4));
  EXPECT_THROW(Queue(Context()).after({read}), OpenClError);
}

TEST_F(Interop, AMappingReadsAndWritesPartOfABuffer) {
  for (const Buffer<int>& buffer : {Buffer<int>(context, 5), Buffer<int>::pinned(context, 5)}) {
    const auto maps = [&] {
      return references(clGetMemObjectInfo, buffer.handle(), CL_MEM_MAP_COUNT);
    };
    {
      const auto all = Mapping<int>::overwriting(queue, buffer);
      std::iota(all.begin(), all.end(), 1);
      EXPECT_EQ(maps(), 1);
    }
    EXPECT_EQ(maps(), 0);
    Mapping<int> middle(queue, buffer, 1, 2);
    for (int& value : middle) value *= 10;
    middle.unmap();
    EXPECT_TRUE(middle.empty());
    EXPECT_EQ(maps(), 0);
    EXPECT_THAT(queue.read(buffer), ElementsAre(1, 20, 30, 4, 5));

    queue.fill(buffer, 7, 4);
    const Mapping<const int> rest(queue, buffer, 3);
    EXPECT_TRUE(compare(std::vector{4, 7}, rest).passed());
  }
}

TEST_F(Interop, AMappingMayBeEmptyButNotPastTheEnd) {
  const Buffer<int> buffer(context, 4);
  EXPECT_TRUE(Mapping<int>(queue, buffer, 4).empty());
  EXPECT_TRUE(Mapping<int>(queue, Buffer<int>()).empty());
  EXPECT_THROW(Mapping<int>(queue, buffer, 5), InputError);
  EXPECT_THROW(Mapping<int>(queue, buffer, 0, SIZE_MAX / 4 + 2), InputError);
  EXPECT_THROW(Mapping<int>(queue, buffer, 2, 3), InputError);
}

}  // namespace
}  // namespace clproof
