#include "checks/reproducer.hpp"

#include "base/output_file.hpp"
#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clproof {
namespace {

constexpr std::string_view program_start =
    R"(/* Shows an OpenCL fault. It exits 1, crashes or hangs while the fault is there.
 *   cc reproduce.c -lOpenCL -o reproduce && ./reproduce [PLATFORM [DEVICE]] */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(cl_int status, int line) {
  if (status == CL_SUCCESS) return;
  printf("line %d: OpenCL error %d\n", line, status);
  exit(1);
}
#define CHECK(call) check(call, __LINE__)

/* Zeros, but for `known` at `offset`. */
static cl_mem buffer(cl_context context, size_t size, size_t offset, const char *known, size_t bytes) {
  cl_int status;
  char *contents = calloc(size, 1);
  memcpy(contents + offset, known, bytes);
  cl_mem memory = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, contents, &status);
  CHECK(status);
  free(contents);
  return memory;
}

static void build(cl_program program, cl_device_id device, const char *flags) {
  static char log[65536];
  cl_int status = clBuildProgram(program, 1, &device, flags, NULL, NULL);
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
  if (status != CL_SUCCESS) puts(log);
  CHECK(status);
}
)";

constexpr std::string_view main_start = R"(
static const char *source =
{source};

int main(int argc, char **argv) {{
  puts({seen});
  fflush(stdout);
  cl_platform_id platforms[64] = {{0}};
  cl_device_id devices[64] = {{0}};
  cl_int status;
  CHECK(clGetPlatformIDs(64, platforms, NULL));
  CHECK(clGetDeviceIDs(platforms[argc > 1 ? atoi(argv[1]) & 63 : {platform}], CL_DEVICE_TYPE_ALL, 64, devices, NULL));
  cl_device_id device = devices[argc > 2 ? atoi(argv[2]) & 63 : {device}];
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  CHECK(status);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
  CHECK(status);
  const char *flags = {flags};
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
  CHECK(status);
  build(program, device, flags);
)";

constexpr std::string_view reload = R"(  size_t size;
  CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
  const unsigned char *binary = malloc(size);
  CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
  program = clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, &status);
  CHECK(status);
  build(program, device, flags);
)";

constexpr std::string_view launch_lines = R"(  const size_t global[] = {{{}}}, local[] = {{{}}};
  CHECK(clEnqueueNDRangeKernel(queue, kernel, {}, NULL, global, local, 0, NULL, NULL));
  CHECK(clFinish(queue));

  int wrong = 0;
)";

constexpr std::string_view requirement = R"(  {{
    {type} value;
    CHECK(clEnqueueReadBuffer(queue, buffer{argument}, CL_TRUE, {index} * sizeof value, sizeof value, &value, 0, NULL, NULL));
    printf("element {index}: expected {low:#x}{range}, actual %#llx\n", (unsigned long long)value);
    wrong |= (value & {mask:#x}ull) - {low:#x}ull > {span:#x}ull;
  }}
)";

// Octal escapes keep any bytes inert, and cannot run on into the next character as hex ones do.
std::string c_string(std::string_view text, bool readable = true) {
  constexpr std::size_t bytes_a_line = 24;
  std::string literal = "\"";
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (!readable && at > 0 && at % bytes_a_line == 0) literal += "\"\n    \"";
    if (readable && c == '\n') {
      literal += at + 1 < text.size() ? "\\n\"\n\"" : "\\n";
    } else if (readable && c >= ' ' && c <= '~') {
      const bool trigraph = c == '?' && at > 0 && text[at - 1] == '?';
      if (c == '"' || c == '\\' || trigraph) literal += '\\';
      literal += c;
    } else {
      literal += fmt::format("\\{:03o}", static_cast<unsigned char>(c));
    }
  }
  return literal + '"';
}

std::string argument_code(const Experiment::Argument& argument, std::size_t index) {
  using Kind = Experiment::Argument::Kind;
  const std::string bytes = c_string(
      {reinterpret_cast<const char*>(argument.bytes.data()), argument.bytes.size()}, false);
  const auto set = [&](const auto& size, std::string_view value) {
    return fmt::format("  CHECK(clSetKernelArg(kernel, {}, {}, {}));\n", index, size, value);
  };
  if (argument.kind == Kind::value) return set(argument.bytes.size(), bytes);
  if (argument.kind == Kind::local) return set(argument.size, "NULL");
  if (argument.size == 0) return set("sizeof(cl_mem)", "NULL");
  return fmt::format("  cl_mem buffer{} = buffer(context, {}, {}, {}, {});\n", index, argument.size,
                     argument.offset, bytes, argument.bytes.size()) +
         set("sizeof(cl_mem)", fmt::format("&buffer{}", index));
}

std::string requirement_code(const Experiment::Requirement& required) {
  const char* type = required.element_bytes == 2 ? "cl_ushort" : "cl_uint";
  return fmt::format(
      requirement, fmt::arg("type", required.element_bytes == 8 ? "cl_ulong" : type),
      fmt::arg("argument", required.argument), fmt::arg("index", required.index),
      fmt::arg("low", required.low), fmt::arg("mask", required.mask),
      fmt::arg("span", required.high - required.low),
      fmt::arg("range",
               required.high > required.low ? fmt::format(" to {:#x}", required.high) : ""));
}

}  // namespace

std::filesystem::path write_reproducer(const std::filesystem::path& directory,
                                       const CaseResult& result, const Experiment& experiment,
                                       const DeviceInfo& device, const std::string& flags) {
  const std::string seen = fmt::format("{} on {}, driver {}\n{}: {}", result.name,
                                       printable(device.name), printable(device.driver_version),
                                       name_of(result.status), printable(result.detail));
  std::string code(program_start);
  code += fmt::format(main_start, fmt::arg("source", c_string(experiment.source)),
                      fmt::arg("seen", c_string(seen)), fmt::arg("platform", device.platform_index),
                      fmt::arg("device", device.index), fmt::arg("flags", c_string(flags)));
  if (experiment.through_binary) code += reload;
  code += fmt::format(
      "  cl_kernel kernel = clCreateKernel(program, \"{}\", &status);\n  CHECK(status);\n\n",
      experiment.kernel);
  for (std::size_t index = 0; index < experiment.arguments.size(); ++index) {
    code += argument_code(experiment.arguments[index], index);
  }
  code += fmt::format(launch_lines, fmt::join(experiment.range.global, ", "),
                      fmt::join(experiment.range.local, ", "), experiment.range.global.size());
  for (const auto& required : experiment.requirements) code += requirement_code(required);
  code +=
      "  puts(wrong ? \"The fault is there.\" : \"No fault this time.\");\n  return wrong;\n}\n";

  std::string name = result.name;
  std::replace(name.begin(), name.end(), '/', '.');
  std::filesystem::path folder = directory / name;
  make_folder(folder);
  write_file(folder / "reproduce.c", code);
  write_file(folder / "kernel.cl", experiment.source);
  return folder;
}

}  // namespace clproof
