#include "core/runtime/calls.hpp"
#include "core/runtime/specialise.hpp"
#include "driver/suites/api/cases.hpp"

#include <fmt/format.h>

#include <cstring>

// Kernels' arguments, and the layout of their types.

namespace clproof::driver::api {
namespace {

using Longs = std::vector<cl_ulong>;

// A char before each vector shows whether the next is aligned.
std::string vectors_source(ScalarType type) {
  std::string parameters;
  std::string body;
  std::size_t next = 0;
  for (const std::size_t width : all_widths) {
    parameters += fmt::format(",\n    char c{0}, {1} x{0}", width, type_name(type, width));
    body += width == 1 ? "  out[0] = x1;"
                       : fmt::format("  vstore{0}(x{0}, 0, out + {1});", width, next);
    body += fmt::format(" chars[{0}] = c{0};\n", width);
    next += width;
  }
  const std::string fp16 = type == ScalarType::half ? enable_extension("cl_khr_fp16") : "";
  return fmt::format("{}{}kernel void pass(global {}* out, global char* chars{}) {{\n{}}}\n",
                     preamble(type == ScalarType::float64), fp16, name_of(type), parameters, body);
}

void pass_vectors(Script& script, ScalarType type) {
  std::vector<Bits> lanes;
  const Bytes marks = script.random_bytes(all_widths.back() + 1);
  Bytes chars(marks.size());
  Terms arguments{nullptr, script.buffer("chars", chars)};
  for (const std::size_t width : all_widths) {
    // A NaN or a subnormal need not keep its bits.
    const Array value = make_array(type, std::bit_ceil(width), [&](std::size_t) {
      return is_float(type) ? bits_of(script.random.scaled(-9, 9), type) : script.random.bits(type);
    });
    for (std::size_t lane = 0; lane < width; ++lane) lanes.push_back(value.bits(lane));
    arguments.insert(arguments.end(), {values(Bytes{chars[width] = marks[width]}), values(value)});
  }
  arguments[0] = script.buffer("out", Bytes(lanes.size() * size_of(type)));
  script.launch(script.kernel("pass", arguments), {{1}, {1}});
  script.expect_in(arguments[0], array_of(lanes, type));
  script.expect_in(arguments[1], chars);
}

/// The offsets follow from "Alignment of Types" and "Specifying Attributes of Types".
struct Record {
  struct Field {
    std::string_view path;
    std::size_t offset;
    std::size_t size;
  };

  std::string_view name;
  std::string_view definition;
  std::size_t size;
  std::vector<Field> fields;
};

std::vector<Record> records() {
  return {
      {"three-bytes", "struct { uchar a[3]; }", 3, {{"a[0]", 0, 1}, {"a[2]", 2, 1}}},
      {"padded",
       "struct { uchar a; ulong b; ushort c; }",
       24,
       {{"a", 0, 1}, {"b", 8, 8}, {"c", 16, 2}}},
      {"vectors",
       "struct { uchar a; uint3 b; uchar c; ushort2 d; ulong8 e; }",
       128,
       {{"a", 0, 1}, {"b.z", 24, 4}, {"c", 32, 1}, {"d.y", 38, 2}, {"e.s7", 120, 8}}},
      {"nested",
       "struct { uchar a; struct { ushort x; uint y; uchar z; } b[2]; uchar c; }",
       32,
       {{"a", 0, 1}, {"b[0].y", 8, 4}, {"b[1].x", 16, 2}, {"b[1].z", 24, 1}, {"c", 28, 1}}},
      {"union",
       "union { uchar a[5]; uint b; ushort c; }",
       8,
       {{"a[4]", 4, 1}, {"b", 0, 4}, {"c", 0, 2}}},
      {"packed",
       "struct __attribute__((packed)) { uchar a; uint b; ushort c; ulong d; }",
       15,
       {{"a", 0, 1}, {"b", 1, 4}, {"c", 5, 2}, {"d", 7, 8}}},
      {"aligned",
       "struct { uchar a; uint b __attribute__((aligned(32))); uchar c; }",
       64,
       {{"a", 0, 1}, {"b", 32, 4}, {"c", 36, 1}}},
  };
}

// The kernel takes the record by value between two chars, and as the second element of a buffer.
std::string record_source(const Record& record) {
  std::string body = "  *out++ = sizeof(T);\n  *out++ = before;\n  *out++ = after;\n";
  for (const Record::Field& field : record.fields)
    body += fmt::format("  *out++ = value.{0};\n  *out++ = list[1].{0};\n", field.path);
  return fmt::format(
      "typedef {} T;\nkernel void pass(global ulong* out, uchar before, T value, uchar after, "
      "global const T* list) {{\n{}}}\n",
      record.definition, body);
}

void pass_record(Script& script, const Record& record) {
  const Bytes value = script.random_bytes(record.size);
  const Bytes list = script.random_bytes(2 * record.size);
  Longs expected{record.size, 201, 202};
  for (const Record::Field& field : record.fields) {
    for (const std::uint8_t* start : {value.data(), &list[record.size]})
      std::memcpy(&expected.emplace_back(), start + field.offset, field.size);
  }
  const Term out = script.buffer("out", Longs(expected.size()));
  script.launch(script.kernel("pass", {out, values(Bytes{201}), values(value), values(Bytes{202}),
                                       script.buffer("list", list)}),
                {{1}, {1}});
  script.expect_in(out, expected);
}

constexpr std::string_view pointers_source =
    R"(kernel void share(global uint* out, local uchar* a, local uint4* b, local ushort* c) {
  local uchar own[3];
  const uint i = get_local_id(0), other = 2 - i;
  own[i] = 10 + i;
  a[i] = 20 + i;
  b[i] = 30 + i;
  c[i] = 40 + i;
  barrier(CLK_LOCAL_MEM_FENCE);
  vstore4((uint4)(own[other], a[other], b[other].w, c[other]), i, out);
  // Or the compiler would take them to be aligned.
  volatile size_t at_b = (size_t)b, at_c = (size_t)c;
  if (i == 0) out[12] = at_b % sizeof(uint4) + at_c % sizeof(ushort);
}
kernel void is_null(global uint* out, global uint* a, constant uint* b, global uint* c) {
  *out = (a == 0) + 2 * (b == 0) + 4 * (c == 0);
}
kernel void put(global uint* out, uint value) { *out = value; }
)";

// Odd sizes must leave each aligned, and none overlapping another.
void pass_local_memory(Script& script) {
  const std::vector<cl_uint> expected{12, 22, 32, 42, 11, 21, 31, 41, 10, 20, 30, 40, 0};
  const Term out = script.buffer("out", std::vector<cl_uint>(expected.size(), 99));
  const Term kernel = script.kernel("share", {out});
  std::size_t index = 0;
  for (const std::size_t bytes : {3, 48, 6})
    script.call("clSetKernelArg", {kernel, ++index, bytes, nullptr});
  script.launch(kernel, {{3}, {3}});
  script.expect_in(out, expected);
}

void pass_null(Script& script) {
  const Term out = script.buffer("out", std::vector<cl_uint>{99});
  const Term kernel =
      script.kernel("is_null", {out, out, values(std::vector<std::uintptr_t>{0}), out});
  script.call("clSetKernelArg", {kernel, 1, NAMED(sizeof(cl_mem)), nullptr});
  script.launch(kernel, {{1}, {1}});
  script.expect_in(out, std::vector<cl_uint>{3});
}

// A launch keeps the values that it was enqueued with, though it has not started.
void change_after_launch(Script& script) {
  const Term gate = script.make("gate", "clCreateUserEvent", {context()});
  const Term kernel = script.kernel("put", {});
  Terms outs;
  for (const cl_uint value : {11, 22, 33}) {
    outs.push_back(script.buffer(script.numbered("out"), std::vector<cl_uint>{0}));
    script.set_argument(kernel, 0, outs.back());
    script.set_argument(kernel, 1, values(std::vector{value}));
    script.launch(kernel, {{1}, {1}}, {.after = {gate}});
  }
  script.call("clSetUserEventStatus", {gate, NAMED(CL_COMPLETE)});
  for (cl_uint at = 0; at < outs.size(); ++at)
    script.expect_in(outs[at], std::vector{11 * (at + 1)});
}

// Passes as many bytes of arguments as the device advertises, up to 1 KiB.
void pass_max_bytes(Script& script) {
  const std::size_t bytes = std::min<std::size_t>(
      device_value<std::size_t>(script.tested.handle(), CL_DEVICE_MAX_PARAMETER_SIZE), 1024);
  Longs numbers(bytes / sizeof(cl_ulong) - 1);
  Terms arguments{script.buffer("out", numbers)};
  std::string parameters;
  std::string body;
  for (std::size_t at = 0; at < numbers.size(); ++at) {
    arguments.push_back(values(Longs{numbers[at] = script.random.bits()}));
    const bool starts_line = at % 8 == 0;
    parameters += fmt::format(",{}ulong x{}", starts_line ? "\n    " : " ", at);
    body += fmt::format("{0}out[{1}] = x{1};", starts_line ? "\n  " : " ", at);
  }
  script.plan.source =
      fmt::format("kernel void pass(global ulong* out{}) {{{}\n}}\n", parameters, body);
  script.launch(script.kernel("pass", arguments), {{1}, {1}});
  script.expect_in(arguments[0], numbers);
}

}  // namespace

void add_argument_cases(Rows& rows) {
  const auto add = [&](std::string_view name, const std::string& source, const WriteScript& write,
                       const Requirements& requirements = {}) -> CaseInfo& {
    rows.push_back(
        script_case(fmt::format("clSetKernelArg/{}", name), source, {write}, requirements));
    rows.back().info.cost = 15;
    return rows.back().info;
  };
  for (const Record& record : records()) {
    add(fmt::format("struct/{}", record.name), record_source(record),
        [record](Script& script) { pass_record(script, record); }, {.int64 = true});
  }
  for (const ScalarType type : all_types) {
    add(name_of(type), vectors_source(type), [type](Script& script) { pass_vectors(script, type); },
        {.fp64 = type == ScalarType::float64,
         .fp16 = type == ScalarType::half,
         .int64 = size_of(type) == 8,
         // This includes padding, and the two pointers.
         .argument_bytes = 64 * size_of(type) + 16})
        .family = "api/vector arguments";
  }
  add("local", std::string(pointers_source), pass_local_memory);
  add("null", std::string(pointers_source), pass_null);
  add("after-launch", std::string(pointers_source), change_after_launch);
  add("most", "", pass_max_bytes, {.int64 = true});
}

}  // namespace clproof::driver::api
