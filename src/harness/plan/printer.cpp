#include "harness/plan/printer.hpp"

#include "harness/plan/allowed.hpp"
#include "harness/plan/c_fragments.hpp"
#include "harness/plan/c_text.hpp"
#include "harness/plan/guarded_buffer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

namespace clproof {
namespace {

using namespace c_fragments;

// An array's C text is three times its size, and compiling that takes a hundred times its size.
constexpr std::size_t max_inline_bytes = 4096;

// It has the layout of the C program's `leeway`.
struct Leeway {
  std::uint64_t first;
  std::uint64_t last;
  AllowedBits::Interval bits;
};

// What an output may hold besides its expected bytes.
struct Tolerated {
  /// The ends of the range around each element, laid out as the buffer is. Empty if the output has
  /// no ranges.
  std::vector<std::byte> low;
  std::vector<std::byte> high;
  /// The rest, such as the other sign of a range that crosses zero.
  std::vector<Leeway> leeways;
};

Tolerated tolerated_in(const PlanBuffer& buffer, const GuardedBuffer& guarded) {
  const std::size_t size = size_of(buffer.type);
  Tolerated tolerated;
  if (!buffer.expected.low.empty())
    tolerated.high = tolerated.low = {guarded.bytes().begin(), guarded.bytes().end()};
  std::vector<Leeway>& leeways = tolerated.leeways;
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
  for (std::size_t element = 0; element < guarded.bytes().size() / size; ++element) {
    const GuardedBuffer::Cell cell = guarded.cell(element);
    if (cell.kind == GuardedBuffer::Cell::Kind::slack) allow(element, {0, UINT64_MAX});
    if (cell.kind != GuardedBuffer::Cell::Kind::value) continue;
    const AllowedBits allowed(buffer.expected, cell.index);
    const AllowedBits::Interval right = allowed.intervals().front();
    bool has_room = !tolerated.low.empty();
    for (const AllowedBits::Interval& bits : allowed.intervals().subspan(1)) {
      if (bits == right) continue;
      if (bits.low <= right.low && right.high <= bits.high && std::exchange(has_room, false)) {
        std::memcpy(&tolerated.low[element * size], &bits.low, size);
        std::memcpy(&tolerated.high[element * size], &bits.high, size);
      } else {
        allow(element, bits);
      }
    }
  }
  return tolerated;
}

class Printer {
 public:
  Printer(const TestPlan& plan, const DescribedDevice& device)
      : plan_(with_header_copies(plan, files_)), device_(device) {}

  ReproducerFiles print(const std::string& heading) {
    for (const PlanBuffer& buffer : plan_.buffers) add_buffer(buffer);
    if (plan_.printed) steps_ += "  capture_output();\n";
    for (const Launch& launch : plan_.launches) add_launch(launch);
    const CallsInC calls = calls_in_c(plan_.calls);
    const DeviceInfo& info = device_.info();
    std::string text(common_code);
    if (!files_.empty()) text += loading_code;
    if (!comparisons_.empty()) text += comparing_code;
    if (std::ranges::any_of(plan_.buffers, [](const auto& each) { return each.image.has_value(); }))
      text += image_code;
    if (sorts_) text += sorting_code;
    if (plan_.printed) {
      text += printing_code;
      comparisons_.insert(
          0, fmt::format("  wrong += printed_wrongly(queue, {});\n", c_string(*plan_.printed)));
    }
    if (!plan_.calls.empty()) text += std::string(page_code) + calls.definitions;
    if (!plan_.source.empty())
      text += fmt::format("\nconst char *source =\n{};\n", c_string(plan_.source));
    text += tables_ + fmt::format(main_start, fmt::arg("heading", c_string(heading)),
                                  fmt::arg("platform", info.platform_index),
                                  fmt::arg("device", info.index));
    if (!files_.empty()) text += "  enter_folder();\n";
    if (!plan_.source.empty()) text += fmt::format(building_code, c_string(plan_.options));
    if (plan_.through_binary) text += reloading_code;
    files_[c_program_name] = fmt::format("{}\n{}{}\n  int wrong = 0;\n{}{}", text, steps_,
                                         calls.statements, comparisons_, main_end);
    if (!plan_.source.empty()) files_["kernel.cl"] = plan_.source;
    return std::move(files_);
  }

 private:
  // A call of `load` that gives the bytes.
  std::string in_file(std::span<const std::byte> bytes, const std::string& table) {
    files_[table + ".bin"].assign(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    return fmt::format("load(\"{}.bin\", {})", table, bytes.size());
  }

  // A call that gives these bytes. The filler at its ends is left out of a table.
  std::string contents(std::span<const std::byte> all, std::byte filler, ScalarType type,
                       const std::string& table) {
    if (all.back() == std::byte{0} && all.front() == std::byte{0}) filler = std::byte{0};
    const auto differs = [&](std::byte byte) { return byte != filler; };
    const std::size_t size = size_of(type);
    const std::size_t first =
        (std::find_if(all.begin(), all.end(), differs) - all.begin()) / size * size;
    const std::size_t end =
        all.size() - (std::find_if(all.rbegin(), all.rend(), differs) - all.rbegin()) / size * size;
    const std::string start =
        fmt::format("bytes({}, {:#x}, ", all.size(), static_cast<unsigned>(filler));
    if (first >= end) return start + "0, NULL, 0)";
    if (end - first > max_inline_bytes) return in_file(all, table);
    tables_ += fmt::format("\n/* {} */\nconst {} {}[] = {};\n", name_of(type), bits_type_of(type),
                           table, bits_list(all.subspan(first, end - first), type));
    return start + fmt::format("{0}, {1}, sizeof {1})", first, table);
  }

  std::string leeway_table(const std::vector<Leeway>& leeways, const std::string& table) {
    if (leeways.empty()) return "NULL";
    if (leeways.size() * sizeof(Leeway) > max_inline_bytes)
      return in_file(std::as_bytes(std::span(leeways)), table);
    tables_ += fmt::format("\nconst leeway {}[] = {{", table);
    for (const Leeway& leeway : leeways) {
      tables_ += fmt::format("\n    {{{}, {}, {:#x}, {:#x}}},", leeway.first, leeway.last,
                             leeway.bits.low, leeway.bits.high);
    }
    tables_ += "};\n";
    return table;
  }

  // `before` and `actual` are the calls that give the output before and after the launches.
  void add_comparison(const PlanBuffer& buffer, GuardedBuffer& guarded, const std::string& before,
                      std::string actual) {
    if (buffer.unordered != 0) {
      sorts_ = true;
      const bool has_sign = is_float(buffer.type) || is_signed_integer(buffer.type);
      actual = fmt::format("sorted({}, {}, {}, {}, {}, {:#x}, {:d})", actual,
                           guarded.guard_elements() * size_of(buffer.type), buffer.count,
                           size_of(buffer.type), buffer.unordered,
                           has_sign ? sign_bit(buffer.type) : 0, is_float(buffer.type));
    }
    const auto table = [&](std::span<const std::byte> bytes, const char* suffix) {
      return bytes.empty() ? "NULL"
                           : contents(bytes, guarded.filler(), buffer.type, buffer.name + suffix);
    };
    guarded.set_expected();
    const bool unchanged =
        std::ranges::equal(buffer.initial.bytes(), buffer.expected.values.bytes());
    const std::string expected = unchanged ? before : table(guarded.bytes(), "_after");
    const Tolerated tolerated = tolerated_in(buffer, guarded);
    const std::string low = table(tolerated.low, "_low");
    const std::string high = table(tolerated.high, "_high");
    comparisons_ += fmt::format(
        "  wrong += count_wrong(\"{}\", {}, {}, {}, {},\n      {},\n      {}, {}, {}, {});\n",
        buffer.name, actual, size_of(buffer.type), guarded.bytes().size() / size_of(buffer.type),
        guarded.guard_elements(), expected, low, high,
        leeway_table(tolerated.leeways, buffer.name + "_leeway"), tolerated.leeways.size());
  }

  void add_image(const PlanBuffer& buffer, const ImageShape& shape) {
    GuardedBuffer guarded(buffer, 0);
    const std::string before =
        contents(guarded.bytes(), guarded.filler(), buffer.type, buffer.name + "_before");
    const cl_image_desc sizes = description_of(shape);
    const std::string region = fmt::format("(size_t[]){{{}}}", fmt::join(shape.region, ", "));
    steps_ += fmt::format(
        "  /* {1} */\n  cl_mem {0}_buffer = clCreateImage(context, CL_MEM_READ_{2}, "
        "&(cl_image_format){{{3:#x}, {4:#x}}},\n      &(cl_image_desc){{.image_type = {5:#x}, "
        ".image_width = {6}, .image_height = {7},\n          .image_depth = {8}, "
        ".image_array_size = {9}, .buffer = {10}}}, NULL, &status);\n  CHECK(status);\n"
        "  CHECK(clEnqueueWriteImage(queue, {0}_buffer, CL_TRUE, origin, {11}, 0, 0,\n"
        "      {12}, 0, NULL, NULL));\n",
        buffer.name, shape.format().name(), buffer.use == PlanBuffer::Use::input ? "ONLY" : "WRITE",
        shape.order, shape.channel_type, shape.kind, sizes.image_width, sizes.image_height,
        sizes.image_depth, sizes.image_array_size,
        shape.kind == CL_MEM_OBJECT_IMAGE1D_BUFFER
            ? fmt::format("clCreateBuffer(context, 0, {}, NULL, NULL)", buffer.bytes())
            : "NULL",
        region, before);
    if (!buffer.is_output()) return;
    add_comparison(
        buffer, guarded, before,
        fmt::format("pixels(queue, {}_buffer, {}, {})", buffer.name, region, buffer.bytes()));
  }

  void add_buffer(const PlanBuffer& buffer) {
    if (buffer.image) return add_image(buffer, *buffer.image);
    const std::size_t guard = guard_bytes(plan_, buffer, device_.buffer_alignment);
    const std::size_t bytes = buffer.bytes();
    const std::string whole = buffer.name + (guard > 0 ? "_with_guards" : "_buffer");
    if (buffer.initial.empty() && !buffer.is_output() && plan_.calls.empty()) {
      steps_ += fmt::format(
          "  cl_mem {} = clCreateBuffer(context, 0, {}, NULL, &status);\n  CHECK(status);\n", whole,
          bytes);
      return;
    }
    GuardedBuffer guarded(buffer, guard);
    const std::string before =
        contents(guarded.bytes(), guarded.filler(), buffer.type, buffer.name + "_before");
    std::string actual = fmt::format("contents(queue, {}, {})", whole, guarded.bytes().size());
    if (!plan_.calls.empty()) {
      steps_ += fmt::format("  char *{} = on_page({}, {}, {}, {});\n", buffer.name, before,
                            guarded.bytes().size(), guard, host_page_bytes);
      actual = fmt::format("{} - {}", buffer.name, guard);
    } else if (guard == 0) {
      steps_ += fmt::format(
          "  cl_mem {} = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, {},\n      {}, &status);\n  "
          "CHECK(status);\n",
          whole, guarded.bytes().size(), before);
    } else {
      steps_ += fmt::format(
          "  cl_mem {0} = clCreateBuffer(context, 0, {1}, NULL, &status);\n  CHECK(status);\n"
          "  CHECK(clEnqueueWriteBuffer(queue, {0}, CL_TRUE, 0, {1},\n      {2}, 0, NULL, "
          "NULL));\n",
          whole, guarded.bytes().size(), before);
      steps_ += fmt::format(
          "  cl_mem {}_buffer = clCreateSubBuffer({}, 0, CL_BUFFER_CREATE_TYPE_REGION,\n      "
          "&(cl_buffer_region){{{}, {}}}, &status);\n  CHECK(status);\n",
          buffer.name, whole, guard, bytes);
    }
    if (buffer.is_output()) add_comparison(buffer, guarded, before, actual);
  }

  std::string address_of_buffer(const Argument& argument) const {
    const PlanBuffer& buffer = plan_.buffers[argument.number];
    if (argument.part_bytes == 0) return fmt::format("&{}_buffer", buffer.name);
    const std::size_t guard = guard_bytes(plan_, buffer, device_.buffer_alignment);
    return fmt::format(
        "&(cl_mem){{clCreateSubBuffer({}_{}, 0,\n        CL_BUFFER_CREATE_TYPE_REGION, "
        "&(cl_buffer_region){{{}, {}}}, NULL)}}",
        buffer.name, guard > 0 ? "with_guards" : "buffer", guard + argument.part_origin,
        argument.part_bytes);
  }

  // The last two arguments of clSetKernelArg.
  std::string size_and_address(const Argument& argument) const {
    using Kind = Argument::Kind;
    if (argument.kind == Kind::null) return "sizeof(cl_mem), NULL";
    if (argument.kind == Kind::local_memory) return fmt::format("{}, NULL", argument.number);
    if (argument.kind == Kind::item_count)
      return fmt::format("4, (cl_uint[]){{{}}}", plan_.items * argument.number);
    if (argument.kind == Kind::buffer) return "sizeof(cl_mem), " + address_of_buffer(argument);
    if (const SamplerModes& modes = argument.sampler; argument.kind == Kind::sampler) {
      return fmt::format(
          "sizeof(cl_sampler), &(cl_sampler){{clCreateSampler(context, {}, {:#x}, {:#x}, NULL)}}",
          modes.is_normalised, modes.addressing, modes.filter);
    }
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
    const auto sizes = [](const Extent& extent) {
      return extent.empty() ? "NULL" : fmt::format("(size_t[]){{{}}}", fmt::join(extent, ", "));
    };
    steps_ += fmt::format("    const size_t global[] = {{{}}}, *local = {};\n",
                          fmt::join(range.global, ", "), sizes(range.local));
    // The event's status, because a launch may fail after it is enqueued.
    steps_ += fmt::format(
        "    cl_event done;\n    CHECK(clEnqueueNDRangeKernel(queue, kernel, {}, {}, global, "
        "local, 0, NULL, &done));\n"
        "    CHECK(clWaitForEvents(1, &done));\n"
        "    CHECK(clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, "
        "NULL));\n    CHECK(status);\n  }}\n",
        range.global.size(), sizes(range.offset));
  }

  ReproducerFiles files_;
  TestPlan plan_;
  const DescribedDevice& device_;
  std::string tables_;
  std::string steps_;
  std::string comparisons_;
  bool sorts_ = false;
};

}  // namespace

ReproducerFiles c_program(const TestPlan& plan, const DescribedDevice& device,
                          const std::string& heading) {
  return Printer(plan, device).print(heading);
}

}  // namespace clproof
