// The library as a user with a kernel of their own meets it.

#include <clproof/clproof.hpp>
#include "core/base/output_file.hpp"
#include "core/base/temporary_folder.hpp"

#include <gmock/gmock.h>

#include <complex>

namespace clproof {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr const char* typed_source = R"(
typedef float real;
kernel void typed(float f, uint u, global float* floats, global real* reals, local int* shared, global uint* words) {
  words[get_global_id(0)] = u;
})";

class OwnKernel : public testing::Test {
 protected:
  Context context;
  Queue queue{context};
  TemporaryFolder folder;
};

TEST_F(OwnKernel, AWrongTypeIsRefusedByNameWithTheCacheColdAndWarm) {
  for (const auto origin : {Program::Origin::source, Program::Origin::cache}) {
    const Program program(context, typed_source, {.cache_directory = folder.path()});
    EXPECT_EQ(program.origin(), origin);
    Kernel kernel(program, "typed");
    const auto refuses = [&](unsigned index, const auto& value, const char* said) {
      EXPECT_THAT([&] { kernel.set_argument(index, value); },
                  ThrowsMessage<InputError>(HasSubstr(said)));
    };
    refuses(0, 2, "argument f is float, but was given a value of type int");
    refuses(0, 2.0, "argument f is float, but was given a value of type double");
    refuses(1, 2.0F, "argument u is uint, but was given a value of type float");
    refuses(2, Buffer<double>(context, 1),
            "floats is global float*, but was given a buffer of double");
    refuses(0, std::errc::io_error, "f is float");
    refuses(2, Buffer<std::complex<double>>(context, 1), "a buffer of double2");
    refuses(2, Buffer<cl_int4>(context, 1), "a buffer of int4");
    refuses(2, std::size_t{8}, "a value of type ulong");
    refuses(3, Buffer<double>(context, 1), "reals is global real* (float)");
    refuses(4, Buffer<int>(context, 1), "shared is local int*");
  }
}

TEST_F(OwnKernel, WhatGivesTheRightBitsIsStillTaken) {
  Kernel kernel(Program(context, typed_source), "typed");
  const Buffer<int> words(context, 1);
  const Buffer<double> doubles(context, 1);
  kernel.set_argument(2, Buffer<std::uint8_t>(context, 4));
  kernel.set_argument(2, Buffer<cl_uint>(context, 1));
  kernel.set_argument(2, static_cast<const Memory&>(doubles));
  kernel.set_argument(5, doubles);
  Kernel maximum(Program(context, "kernel void maximum(global int* bits) {}"), "maximum");
  maximum.set_argument(0, Buffer<float>(context, 1));
  EXPECT_THROW(maximum.set_argument(0, doubles), InputError);
  const Buffer<cl_float4> vectors(context, 1);
  queue.launch(kernel, {{1}}, 0, 7, vectors, Buffer<double>(), LocalMemory{4}, words);
  EXPECT_THAT(queue.read(words), ElementsAre(7));
}

TEST_F(OwnKernel, ErrorsGiveTheCompilersWordsAndTheGroupsSizeAndLimit) {
  EXPECT_THAT([&] { Program(context, "kernel void a() { missing; }"); },
              ThrowsMessage<OpenClError>(HasSubstr("undeclared identifier 'missing'")));
  Kernel kernel(Program(context, "kernel void none() {}"), "none");
  const std::size_t limit = context.device().info().max_work_group_size;
  const Range huge{{2 * limit}, {2 * limit}};
  EXPECT_THAT([&] { queue.launch(kernel, huge); },
              ThrowsMessage<OpenClError>(AllOf(HasSubstr("of " + std::to_string(2 * limit)),
                                               HasSubstr("limit of " + std::to_string(limit)))));
  const Range uneven{{10}, {4}};
  EXPECT_THAT([&] { queue.launch(kernel, uneven); },
              ThrowsMessage<OpenClError>(HasSubstr("4 does not divide the global size of 10")));
}

TEST_F(OwnKernel, AHeaderBesideTheSourceIsFoundAndItsChangesAreSeen) {
  const auto place = folder.path() / "with a space";
  make_folder(place);
  write_file(place / "a.cl",
             "#include \"value.h\"\nkernel void one(global int* out) { *out = VALUE; }");
  const Buffer<int> out(context, 1);
  for (const int value : {1, 2}) {
    write_file(place / "value.h", "#define VALUE " + std::to_string(value));
    Kernel kernel(Program::from_file(context, place / "a.cl"), "one");
    queue.launch(kernel, {{1}}, out);
    EXPECT_THAT(queue.read(out), ElementsAre(value));
  }
  const BuildOptions cached{.cache_directory = folder.path() / "cache"};
  EXPECT_EQ(Program::from_file(context, place / "a.cl", cached).origin(), Program::Origin::source);
  rename(place, folder.path() / "moved");
  EXPECT_EQ(Program::from_file(context, folder.path() / "moved/a.cl", cached).origin(),
            Program::Origin::cache);
}

TEST_F(OwnKernel, AQueueFillsCopiesAndTakesOffsets) {
  const Buffer<int> a(context, 6);
  const Buffer<int> b(context, 6);
  queue.fill(a, 1);
  queue.fill(a, 2, 1, 2);
  queue.write(a, std::vector{3}, 5);
  queue.copy(a, b);
  queue.copy(a, b, 4, 0, 2);
  Kernel kernel(Program(context, "kernel void mark(global int* x) { x[get_global_id(0)] = 9; }"),
                "mark");
  queue.launch(kernel, {.global = {1}, .offset = {3}}, b);
  queue.finish();
  EXPECT_THAT(queue.read(b), ElementsAre(1, 3, 2, 9, 1, 3));
  std::vector<int> part(2);
  queue.read(b, part, 2);
  EXPECT_THAT(part, ElementsAre(2, 9));
  EXPECT_THAT([&] { queue.read(b, part, 5); },
              ThrowsMessage<InputError>(
                  HasSubstr("a buffer of 6 elements does not have 2 from index 5 on")));
  EXPECT_THROW(queue.copy(a, b, 0, 1), InputError);
  EXPECT_THROW(queue.fill(a, 0, SIZE_MAX / 4 + 1), InputError);

  using Triple = std::array<char, 3>;
  const Buffer<Triple> triples(context, 2);
  queue.fill(triples, {1, 2, 3});
  EXPECT_THAT(queue.read(triples), testing::Each(Triple{1, 2, 3}));
}

TEST(OwnResults, AColumnKeepsATemporaryAlive) {
  const Options options{.spot = 100, .strike = std::vector{90.0, 100.0}};
  const std::vector<double> reusing_its_memory{1, 2};
  EXPECT_THAT(options.strike.values(), ElementsAre(90, 100));
  EXPECT_EQ(Column<double>(reusing_its_memory).values().data(), reusing_its_memory.data());
}

TEST(OwnResults, ComparingNothingFails) {
  const Comparison result = compare(std::vector<float>(), std::vector<float>());
  EXPECT_FALSE(result.passed());
  EXPECT_THAT(result.summary(), testing::StartsWith("Failed"));
}

TEST(OwnResults, IntegersAreExactAndDoublesJudgeFloats) {
  const std::vector<std::uint64_t> large{UINT64_MAX};
  EXPECT_TRUE(compare(large, large).passed());
  EXPECT_EQ(compare(large, std::vector{UINT64_MAX - 1}).worst.ulps, 1);
  EXPECT_TRUE(compare(std::vector{0.1}, std::vector{0.1F}).passed());
  const std::vector actual{1 + 0x3p-23F, 1000.0F};
  const Comparison result = compare(std::vector{1.0, 1000.0}, actual);
  EXPECT_THAT(result.summary(), HasSubstr("would pass with ulps = 3 or relative = 3.6e-07"));
  EXPECT_THAT(compare(std::vector{1000}, std::vector{1001}).summary(),
              testing::Not(HasSubstr("would pass")));
}

TEST(OwnResults, TimingGivesTheMedianAfterAWarmUp) {
  int calls = 0;
  const Samples samples = time_runs([&] { return calls++ == 0 ? 100 : 1 + calls % 5; });
  EXPECT_EQ(samples.median, 3);
  EXPECT_GT(calls, samples.count);
}

}  // namespace
}  // namespace clproof
