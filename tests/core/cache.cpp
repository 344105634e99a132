#include <clproof/clproof.hpp>
#include "core/base/input_file.hpp"
#include "core/base/output_file.hpp"
#include "core/base/temporary_folder.hpp"
#include "core/runtime/program_file.hpp"

#include <gmock/gmock.h>

namespace clproof {
namespace {

using Origin = Program::Origin;

constexpr const char* put_source = "kernel void put(global int* out) { *out = VALUE; }";

class Cache : public testing::Test {
 protected:
  Origin build(int value, const std::string& text = put_source) {
    options.flags = "-DVALUE=" + std::to_string(value);
    const Program program(context, text, options);
    Kernel kernel(program, "put");
    Queue queue(context);
    const Buffer<int> out(context, 1);
    queue.launch(kernel, {{1}, {1}}, out);
    EXPECT_EQ(queue.read(out)[0], value);
    return program.origin();
  }

  Context context;
  TemporaryFolder folder;
  BuildOptions options{.cache_directory = folder.path()};
};

TEST_F(Cache, IsKeyedByOptionsAndSource) {
  EXPECT_EQ(build(1), Origin::source);
  EXPECT_EQ(build(1), Origin::cache);
  EXPECT_EQ(build(2), Origin::source);
  EXPECT_EQ(build(1, "kernel void put(global int* out) { out[0] = VALUE; }"), Origin::source);
}

TEST_F(Cache, IsKeyedByDeviceAndDriver) {
  const auto name = [](const DeviceInfo& info) { return ProgramIdentity(info, "").cache_name(""); };
  const DeviceInfo& real = context.device().info();
  for (const auto member : {&DeviceInfo::name, &DeviceInfo::driver_version}) {
    DeviceInfo other = real;
    other.*member += "2";
    EXPECT_NE(name(other), name(real));
  }
}

TEST_F(Cache, IsKeyedByTheOptionsThatADriverTakesFromTheEnvironment) {
  const ProgramIdentity identity(context.device().info(), "");
  setenv("AMD_OCL_BUILD_OPTIONS_APPEND", "-cl-fast-relaxed-math", 1);
  const std::string relaxed = identity.cache_name("");
  unsetenv("AMD_OCL_BUILD_OPTIONS_APPEND");
  EXPECT_NE(identity.cache_name(""), relaxed);
}

TEST_F(Cache, RebuildsADamagedEntry) {
  build(1);
  const auto entry = std::filesystem::directory_iterator(folder.path())->path();
  std::string bytes = read_file(entry, 64);
  bytes[bytes.size() / 2] ^= 1;
  for (const std::string& damaged : {bytes, bytes.substr(0, 200), std::string()}) {
    write_file(entry, damaged);
    EXPECT_EQ(build(1), Origin::source);
    EXPECT_EQ(build(1), Origin::cache);
  }
}

TEST_F(Cache, AFileOfAnotherFormatIsRefusedWithTheCause) {
  const auto path = folder.path() / "program.bin";
  for (const auto& [text, cause] : {std::pair("clproof program 1\n", "another release"),
                                    std::pair("kernel void", "not a clproof program")}) {
    write_file(path, text);
    EXPECT_THAT([&] { Program(context, "", {.binary = path}); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(cause)));
  }
}

TEST_F(Cache, WorksWithoutAWritableFolder) {
  options.cache_directory = "/dev/null/cache";
  EXPECT_EQ(build(1), Origin::source);
}

TEST_F(Cache, HoldsNoProgramWhoseOptionsReadAFile) {
  const Program program(context, put_source, {.flags = "-DVALUE=1"});
  for (const char* flags : {"-imacros a.h", "-DA -include a.h"}) {
    options.flags = flags;
    CacheEntry(context, put_source, options).store(program);
  }
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST_F(Cache, NeverHidesAChangeInAnIncludedFile) {
  for (const int value : {1, 2}) {
    write_file(folder.path() / "value.h", "#define OWN " + std::to_string(value));
    const std::string text = "#include \"" + (folder.path() / "value.h").string() +
                             "\"\nkernel void put(global int* out) { *out = OWN; }";
    EXPECT_EQ(Program(context, text, options).origin(), Origin::source);
  }
}

}  // namespace
}  // namespace clproof
