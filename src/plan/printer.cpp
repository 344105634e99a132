#include "plan/printer.hpp"

#include "plan/allowed.hpp"
#include "plan/image.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clproof {
namespace {

constexpr std::string_view common_code =
    R"(/* Shows an OpenCL fault. It exits 1, crashes or hangs while the fault is there.
 *   cc reproduce.c -lOpenCL -o reproduce && ./reproduce [PLATFORM [DEVICE]] */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(call) check(call, __LINE__)
void check(cl_int status, int line) {
  if (status == CL_SUCCESS) return;
  printf("line %d: OpenCL error %d\n", line, status);
  exit(1);
}

void build(cl_program program, cl_device_id device, const char *options) {
  static char log[65536];
  cl_int status = clBuildProgram(program, 1, &device, options, NULL, NULL);
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
  if (status != CL_SUCCESS) puts(log);
  CHECK(status);
}

/* `size` bytes of `filler`, but for `part` at `offset`. */
void *bytes(size_t size, int filler, size_t offset, const void *part, size_t part_size) {
  char *all = memset(malloc(size), filler, size);
  if (part) memcpy(all + offset, part, part_size);
  return all;
}
)";

constexpr std::string_view comparing_code = R"(
/* Elements `first` to `last` may also have any bits from `low` to `high`. */
typedef struct { size_t first, last; cl_ulong low, high; } leeway;

int count_wrong(cl_command_queue queue, const char *name, cl_mem buffer, size_t size, size_t count,
                long guard, const char *expected, const leeway *allowed, size_t leeways) {
  char *actual = malloc(size * count);
  int wrong = 0;
  CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size * count, actual, 0, NULL, NULL));
  for (const leeway *a = allowed; a != allowed + leeways; ++a) {
    for (size_t i = a->first; i <= a->last; ++i) {
      unsigned long long got = 0;
      memcpy(&got, actual + i * size, size);
      if (a->low <= got && got <= a->high) memcpy(actual + i * size, expected + i * size, size);
    }
  }
  for (size_t i = 0; i < count; ++i) {
    unsigned long long right = 0, got = 0;
    memcpy(&right, expected + i * size, size);
    memcpy(&got, actual + i * size, size);
    if (got != right && ++wrong <= 10)
      printf("%s[%ld]: expected %#llx, actual %#llx\n", name, (long)i - guard, right, got);
  }
  return wrong;
}
)";

constexpr std::string_view main_start = R"(
int main(int argc, char **argv) {{
  puts({heading});
  fflush(stdout);
  cl_platform_id platforms[64] = {{0}};
  cl_device_id devices[64] = {{0}};
  cl_int status;
  CHECK(clGetPlatformIDs(64, platforms, NULL));
  cl_platform_id platform = platforms[argc > 1 ? atoi(argv[1]) & 63 : {platform}];
  CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 64, devices, NULL));
  cl_device_id device = devices[argc > 2 ? atoi(argv[2]) & 63 : {device}];
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  CHECK(status);
  cl_command_queue queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &status);
  CHECK(status);
  const char *options = {options};
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
  CHECK(status);
  build(program, device, options);
)";

constexpr std::string_view reloading_code = R"(  size_t size;
  CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
  const unsigned char *binary = malloc(size);
  CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
  program = clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, &status);
  CHECK(status);
  build(program, device, options);
)";

constexpr std::string_view main_end = R"(  CHECK(clFinish(queue));
  puts(wrong ? "The fault is there." : "No fault this time.");
  return wrong != 0;
}
)";

// Octal escapes keep any bytes inert, and cannot run on into the next character as hex ones do.
std::string c_string(std::string_view text) {
  std::string literal = "\"";
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\n') {
      literal += at + 1 < text.size() ? "\\n\"\n\"" : "\\n";
    } else if (c >= ' ' && c <= '~') {
      const bool trigraph = c == '?' && at > 0 && text[at - 1] == '?';
      if (c == '"' || c == '\\' || trigraph) literal += '\\';
      literal += c;
    } else {
      literal += fmt::format("\\{:03o}", static_cast<unsigned char>(c));
    }
  }
  return literal + '"';
}

// Floats are given as their bits, which keeps NaNs and the signs of zeros.
std::string bits_type_of(ScalarType type) {
  constexpr std::array names{"cl_uchar", "cl_ushort", "cl_uint", "cl_ulong"};
  return names.at(std::countr_zero(size_of(type)));
}

std::string bits_list(std::span<const std::byte> elements, ScalarType type) {
  const std::size_t each_line = 88 / (4 + 2 * size_of(type));
  const std::size_t count = elements.size() / size_of(type);
  std::string list;
  for (std::size_t index = 0; index < count; ++index) {
    if (index > 0) list += ',';
    if (count > 4 && index % each_line == 0) list += "\n   ";
    list += fmt::format("{}{:#0{}x}", list.empty() ? "" : " ",
                        bits_at(elements.data(), index, type), 2 + 2 * size_of(type));
  }
  return '{' + list + '}';
}

struct Leeway {
  std::size_t first;
  std::size_t last;
  AllowedBits::Interval bits;
};

std::vector<Leeway> leeways_of(const PlanBuffer& buffer, const Image& image) {
  std::vector<Leeway> leeways;
  const auto allow = [&](std::size_t element, AllowedBits::Interval bits) {
    constexpr std::size_t recent = 8;  // More than one element adds.
    for (std::size_t at = leeways.size() - std::min(leeways.size(), recent); at < leeways.size();
         ++at) {
      if (leeways[at].bits != bits || leeways[at].last + 1 != element) continue;
      leeways[at].last = element;
      return;
    }
    leeways.push_back({element, element, bits});
  };
  for (std::size_t element = 0; element < image.bytes().size() / size_of(buffer.type); ++element) {
    const Image::Cell cell = image.cell(element);
    if (cell.kind == Image::Cell::Kind::slack) allow(element, {0, UINT64_MAX});
    if (cell.kind != Image::Cell::Kind::value) continue;
    const AllowedBits allowed(buffer.expected, cell.index);
    for (const AllowedBits::Interval& bits : allowed.intervals().subspan(1)) {
      if (bits != allowed.intervals().front()) allow(element, bits);
    }
  }
  return leeways;
}

class Printer {
 public:
  Printer(const TestPlan& plan, const Device& device) : plan_(plan), device_(device) {}

  std::string print(const std::string& heading) {
    for (const PlanBuffer& buffer : plan_.buffers) add_buffer(buffer);
    for (const Launch& launch : plan_.launches) add_launch(launch);
    const DeviceInfo& info = device_.info();
    return fmt::format(
        "{}{}\nconst char *source =\n{};\n{}{}{}\n{}\n  int wrong = 0;\n{}{}", common_code,
        comparisons_.empty() ? "" : comparing_code, c_string(plan_.source), tables_,
        fmt::format(main_start, fmt::arg("heading", c_string(heading)),
                    fmt::arg("platform", info.platform_index), fmt::arg("device", info.index),
                    fmt::arg("options", c_string(plan_.options))),
        plan_.through_binary ? reloading_code : "", steps_, comparisons_, main_end);
  }

 private:
  // A call of `bytes` that gives the image. The filler at its ends is left out of the table.
  std::string contents(const Image& image, ScalarType type, const std::string& table) {
    const std::span<const std::byte> all = image.bytes();
    const std::byte filler =
        all.back() == std::byte{0} && all.front() == std::byte{0} ? std::byte{0} : image.filler();
    const auto differs = [&](std::byte byte) { return byte != filler; };
    const std::size_t size = size_of(type);
    const std::size_t first =
        (std::find_if(all.begin(), all.end(), differs) - all.begin()) / size * size;
    const std::size_t end =
        all.size() - (std::find_if(all.rbegin(), all.rend(), differs) - all.rbegin()) / size * size;
    const std::string start =
        fmt::format("bytes({}, {:#x}, ", all.size(), static_cast<unsigned>(filler));
    if (first >= end) return start + "0, NULL, 0)";
    tables_ += fmt::format("\n/* {} */\nconst {} {}[] = {};\n", name_of(type), bits_type_of(type),
                           table, bits_list(all.subspan(first, end - first), type));
    return start + fmt::format("{0}, {1}, sizeof {1})", first, table);
  }

  void add_buffer(const PlanBuffer& buffer) {
    const std::size_t guard = guard_bytes(plan_, buffer, device_);
    const std::size_t bytes = buffer.size() * size_of(buffer.type);
    const std::string whole = buffer.name + (guard > 0 ? "_with_guards" : "_buffer");
    if (buffer.initial.empty() && !buffer.is_output()) {
      steps_ += fmt::format(
          "  cl_mem {} = clCreateBuffer(context, 0, {}, NULL, &status);\n  CHECK(status);\n", whole,
          bytes);
      return;
    }
    Image image(buffer, guard);
    const std::string before = contents(image, buffer.type, buffer.name + "_before");
    if (guard == 0) {
      steps_ += fmt::format(
          "  cl_mem {} = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, {},\n      {}, &status);\n  "
          "CHECK(status);\n",
          whole, image.bytes().size(), before);
    } else {
      steps_ += fmt::format(
          "  cl_mem {0} = clCreateBuffer(context, 0, {1}, NULL, &status);\n  CHECK(status);\n"
          "  CHECK(clEnqueueWriteBuffer(queue, {0}, CL_TRUE, 0, {1},\n      {2}, 0, NULL, "
          "NULL));\n",
          whole, image.bytes().size(), before);
      steps_ += fmt::format(
          "  cl_mem {}_buffer = clCreateSubBuffer({}, 0, CL_BUFFER_CREATE_TYPE_REGION,\n      "
          "&(cl_buffer_region){{{}, {}}}, &status);\n  CHECK(status);\n",
          buffer.name, whole, guard, bytes);
    }
    if (!buffer.is_output()) return;
    image.set_expected();
    const std::string expected = contents(image, buffer.type, buffer.name + "_after");
    const std::vector<Leeway> leeways = leeways_of(buffer, image);
    tables_ += fmt::format("const leeway {}_leeway[] = {{", buffer.name);
    for (const Leeway& leeway : leeways) {
      tables_ += fmt::format("\n    {{{}, {}, {:#x}, {:#x}}},", leeway.first, leeway.last,
                             leeway.bits.low, leeway.bits.high);
    }
    tables_ += leeways.empty() ? "{0}};\n" : "};\n";
    comparisons_ += fmt::format(
        "  wrong += count_wrong(queue, \"{0}\", {1}, {2}, {3}, {4},\n      {5}, {0}_leeway, "
        "{6});\n",
        buffer.name, whole, size_of(buffer.type), image.bytes().size() / size_of(buffer.type),
        image.guard_elements(), expected, leeways.size());
  }

  // The last two arguments of clSetKernelArg.
  std::string size_and_address(const Argument& argument) const {
    using Kind = Argument::Kind;
    if (argument.kind == Kind::null) return "sizeof(cl_mem), NULL";
    if (argument.kind == Kind::local_memory) return fmt::format("{}, NULL", argument.number);
    if (argument.kind == Kind::item_count)
      return fmt::format("4, (cl_uint[]){{{}}}", plan_.items * argument.number);
    if (argument.kind == Kind::buffer)
      return fmt::format("sizeof(cl_mem), &{}_buffer", plan_.buffers[argument.number].name);
    const Array& value = argument.value;
    return fmt::format("{}, ({}[]){}", value.bytes().size(), bits_type_of(value.type()),
                       bits_list(value.bytes(), value.type()));
  }

  void add_launch(const Launch& launch) {
    steps_ += fmt::format(
        "  {{\n    cl_kernel kernel = clCreateKernel(program, {}, &status);\n    CHECK(status);\n",
        c_string(launch.kernel));
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
      steps_ += fmt::format("    CHECK(clSetKernelArg(kernel, {}, {}));\n", index,
                            size_and_address(launch.arguments[index]));
    }
    const Range& range = launch.range;
    steps_ += fmt::format(
        "    const size_t global[] = {{{}}}, *local = {};\n", fmt::join(range.global, ", "),
        range.local.empty() ? "NULL"
                            : fmt::format("(size_t[]){{{}}}", fmt::join(range.local, ", ")));
    // The event's status, because a launch may fail after it is enqueued.
    steps_ += fmt::format(
        "    cl_event done;\n    CHECK(clEnqueueNDRangeKernel(queue, kernel, {}, NULL, global, "
        "local, 0, NULL, &done));\n"
        "    CHECK(clWaitForEvents(1, &done));\n"
        "    CHECK(clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, "
        "NULL));\n    CHECK(status);\n  }}\n",
        range.global.size());
  }

  const TestPlan& plan_;
  const Device& device_;
  std::string tables_;
  std::string steps_;
  std::string comparisons_;
};

}  // namespace

std::string c_program(const TestPlan& plan, const Device& device, const std::string& heading) {
  return Printer(plan, device).print(heading);
}

}  // namespace clproof
