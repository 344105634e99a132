#include <clproof/clproof.hpp>
#include "core/base/output_file.hpp"
#include "core/base/temporary_folder.hpp"

#include <gmock/gmock.h>

#include <numeric>

namespace clproof {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* counting_source = R"(
kernel void count(global uint* hits, uint width, uint height) {
  if (get_global_id(0) < width && get_global_id(1) < height) ++hits[get_global_id(1) * width + get_global_id(0)];
}
kernel __attribute__((reqd_work_group_size(4, 1, 1))) void reverse(global int* values, local int* shared) {
  shared[get_local_id(0)] = values[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  values[get_global_id(0)] = shared[3 - get_local_id(0)];
})";

class Runtime : public testing::Test {
 protected:
  Context context;
  Queue queue{context};
  Program program{context, counting_source};
};

TEST_F(Runtime, BuildsAFileAsAWindowsEditorSavesIt) {
  const TemporaryFolder folder;
  write_file(folder.path() / "a.cl", "\ufeffkernel void one(global int* out) {\r\n*out = 1;\r\n}");
  Kernel kernel(Program::from_file(context, folder.path() / "a.cl"), "one");
  const Buffer<int> out(context, 1);
  queue.launch(kernel, kernel.exact_range({1}), out).wait();
  EXPECT_THAT(queue.read(out), ElementsAre(1));
}

TEST_F(Runtime, RangesAreLegalForAnySize) {
  const Kernel kernel(program, "count");
  for (const std::size_t width : {1, 2, 7, 255, 257, 800, 65537}) {
    for (const std::size_t group : {1, 48, 256, 1 << 20}) {
      const Range exact = kernel.exact_range({width, 600}, group);
      const Range padded = kernel.padded_range({width, 600}, group);
      EXPECT_THAT(exact.global, ElementsAre(width, 600));
      EXPECT_GE(padded.global[0], width);
      EXPECT_LT(padded.global[0], width + padded.local[0]);
      for (const Range& range : {exact, padded}) {
        EXPECT_EQ(range.global[0] % range.local[0] + range.global[1] % range.local[1], 0);
        EXPECT_LE(range.local[0] * range.local[1],
                  std::min(group, kernel.work_group_info().max_size));
      }
    }
  }
  EXPECT_THROW(kernel.exact_range({0}), InputError);
  EXPECT_THROW(kernel.padded_range({1, 1, 1, 1}), InputError);
}

TEST_F(Runtime, ALaunchReachesEachItemOnce) {
  Kernel kernel(program, "count");
  const Buffer<cl_uint> hits(context, std::vector<cl_uint>(std::size_t{257} * 13));
  EXPECT_GT(queue.launch(kernel, kernel.padded_range({257, 13}), hits, 257U, 13U).seconds(), 0);
  EXPECT_THAT(queue.read(hits), Each(1));
}

TEST_F(Runtime, HonoursARequiredGroupSizeAndLocalMemory) {
  Kernel kernel(program, "reverse");
  EXPECT_THAT(kernel.work_group_info().required_size, ElementsAre(4, 1, 1));
  EXPECT_THROW(kernel.exact_range({6}), InputError);
  const Buffer<int> values(context, std::vector{1, 2, 3, 4, 5, 6, 7, 8});
  queue.launch(kernel, kernel.exact_range({8}), values, LocalMemory{4 * sizeof(int)});
  EXPECT_THAT(queue.read(values), ElementsAre(4, 3, 2, 1, 8, 7, 6, 5));
}

TEST_F(Runtime, AnEventOutlivesItsQueueAndItsCopies) {
  const Event event = [&] {
    Queue own(context);
    Kernel kernel(program, "count");
    const Event first = own.launch(kernel, {{1, 1}, {1, 1}}, Buffer<cl_uint>(context, 1), 1U, 1U);
    return std::vector(3, first).back();
  }();
  EXPECT_GT(event.seconds(), 0);
}

TEST_F(Runtime, WaitingOnAFailedEventThrows) {
  const Event event(clCreateUserEvent(context.handle(), nullptr), context.device(), "the command");
  clSetUserEventStatus(event.handle(), CL_OUT_OF_RESOURCES);
  EXPECT_THAT([&] { event.wait(); }, testing::ThrowsMessage<OpenClError>(
                                         HasSubstr("the command failed with CL_OUT_OF_RESOURCES")));
}

TEST_F(Runtime, AFailedBuildCarriesItsLog) {
  try {
    const Program broken(context, "kernel void f() { no_such_name; }");
    FAIL();
  } catch (const OpenClError& error) {
    EXPECT_EQ(error.code(), CL_BUILD_PROGRAM_FAILURE);
    EXPECT_EQ(error.device(), context.device().info().name);
    EXPECT_THAT(error.build_log(), HasSubstr("no_such_name"));
  }
}

TEST_F(Runtime, MisuseIsAnError) {
  EXPECT_THROW(Kernel(program, "absent"), OpenClError);
  EXPECT_THROW(Buffer<double>(context, SIZE_MAX / 4), UnavailableError);
  std::vector<int> too_many(5);
  EXPECT_THROW(queue.read(Buffer<int>(context, 4), too_many), InputError);
  EXPECT_THROW(choose_devices({.platform = 99}), UnavailableError);
  EXPECT_EQ(error_name(CL_INVALID_KERNEL_ARGS), "CL_INVALID_KERNEL_ARGS");
}

}  // namespace
}  // namespace clproof
