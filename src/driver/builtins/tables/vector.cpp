#include "driver/builtins/call.hpp"

#include <fmt/format.h>

namespace clproof::driver::builtins {
namespace {

constexpr std::array<std::size_t, 4> shuffle_widths{2, 4, 8, 16};

// `variant` tells the case from the other cases of its function, type and width.
Call vector_call(const std::string& function, ScalarType type, const std::string& rest,
                 std::size_t width, std::size_t variant) {
  Call call;
  call.info = {
      .name = fmt::format("vector/{}/{}/{}", function, name_of(type), rest),
      .cost = 0.5,
      .family = "vector/" + function.substr(0, function.starts_with("shuffle")
                                                   ? function.size()
                                                   : function.find_first_of("_12348")),
      .traits = {static_cast<int>(type), static_cast<int>(width), static_cast<int>(variant)}};
  call.info.quick = is_sampled(call.info.name, 64);
  return call;
}

// Each work-item has room for two vectors and two more elements. It uses the second vector from one
// element in, so the address is aligned only to an element.
std::size_t room_for(std::size_t width) { return 2 * width + 2; }

// The statement that declares the work-item's `room` in local or private memory.
std::string declare_room(Call& call, ScalarType type, std::size_t width, Space space) {
  const std::string_view element = name_of(type);
  if (space == Space::in_private) return fmt::format("{} room[{}];\n", element, room_for(width));
  const std::size_t length = call_group_size * room_for(vector_widths.back());
  call.local_array = fmt::format("local {0} {0}_rooms[{1}];", element, length);
  call.local_bytes = length * size_of(type);
  return fmt::format("local {0}* room = {0}_rooms + {1} * get_local_id(0);\n", element,
                     room_for(width));
}

Call vload_call(ScalarType type, std::size_t width, Space space) {
  const std::size_t room = room_for(width);
  Call call = vector_call(fmt::format("vload{}", width), type, std::string(space_name(space)),
                          width, static_cast<std::size_t>(space));
  const bool constant = space == Space::in_constant;
  call.outputs = {{"r", type, width}};
  call.inputs = {{constant ? "c" : "x", type, 1, room, constant}};
  std::string from = fmt::format("{} + {} * i", call.inputs[0].name, room);
  if (space == Space::in_local || space == Space::in_private) {
    call.code = declare_room(call, type, width, space) +
                fmt::format("for (int k = 0; k < {0}; ++k) room[k] = x[{0} * i + k];\n", room);
    from = "room";
  }
  call.code += fmt::format("r[i] = vload{}(1, {} + 1);", width, from);
  return with_bitwise_reference(
      std::move(call), [=](ItemInputs in, std::size_t lane) { return in[0][1 + width + lane]; });
}

// The room starts as `y`, and all of it is compared, so a store that is too wide shows.
Call vstore_call(ScalarType type, std::size_t width, Space space) {
  const std::size_t room = room_for(width);
  Call call = vector_call(fmt::format("vstore{}", width), type, std::string(space_name(space)),
                          width, static_cast<std::size_t>(space));
  call.outputs = {{"r", type, 1, room}};
  call.inputs = {{"x", type, width}, {"y", type, 1, room}};
  call.code = space == Space::in_global
                  ? fmt::format("global {}* room = r + {} * i;\n", name_of(type), room)
                  : declare_room(call, type, width, space);
  call.code += fmt::format(
      "for (int k = 0; k < {0}; ++k) room[k] = y[{0} * i + k];\nvstore{1}(x[i], 1, room + 1);",
      room, width);
  if (space != Space::in_global)
    call.code += fmt::format("\nfor (int k = 0; k < {0}; ++k) r[{0} * i + k] = room[k];", room);
  return with_bitwise_reference(std::move(call), [=](ItemInputs in, std::size_t index) {
    return index > width && index <= 2 * width ? in[0][index - width - 1] : in[1][index];
  });
}

// The mask's bits are all random, because those above the index must be ignored.
Call shuffle_call(bool two, ScalarType type, std::size_t from, std::size_t width) {
  const char* function = two ? "shuffle2" : "shuffle";
  Call call = vector_call(function, type, fmt::format("{}/from-{}", width, from), width, from);
  call.outputs = {{"r", type, width}};
  call.inputs = {{"x", type, from}, {"z", unsigned_type(type), width}};
  if (two) call.inputs.push_back({"y", type, from});
  call.code = fmt::format("r[i] = {}(x[i], {}z[i]);", function, two ? "y[i], " : "");
  call.info.cost = 2;
  return with_bitwise_reference(std::move(call), [=](ItemInputs in, std::size_t lane) {
    const std::size_t index = in[1][lane] % (two ? 2 * from : from);
    return index < from ? in[0][index] : in[2][index - from];
  });
}

struct Swizzle {
  std::string name;
  std::string selector;
  std::vector<std::size_t> lanes;
};

std::vector<Swizzle> swizzles_of(std::size_t width) {
  const auto lanes = [](std::size_t count, std::size_t first, std::ptrdiff_t step) {
    std::vector<std::size_t> all(count);
    for (std::size_t lane = 0; lane < count; ++lane) all[lane] = first + lane * step;
    return all;
  };
  const std::size_t half = std::bit_ceil(width) / 2;
  const std::vector<std::size_t> reversed = lanes(width, width - 1, -1);
  std::vector<Swizzle> all{{"lo", "lo", lanes(half, 0, 1)},
                           {"even", "even", lanes(half, 0, 2)},
                           {"reversed", fmt::format("s{:x}", fmt::join(reversed, "")), reversed}};
  // These two would take in a fourth lane, which is undefined.
  if (width != 3)
    all.insert(all.end(), {{"hi", "hi", lanes(half, half, 1)}, {"odd", "odd", lanes(half, 1, 2)}});
  if (width <= 4) all.push_back({"letters", std::string("yxzw").substr(0, width), {1, 0, 2, 3}});
  if (width <= 4) all.back().lanes.resize(width);
  return all;
}

Call swizzle_call(ScalarType type, std::size_t width, const Swizzle& swizzle, std::size_t variant) {
  Call call =
      vector_call("swizzle", type, fmt::format("{}/{}", width, swizzle.name), width, variant);
  call.outputs = {{"r", type, swizzle.lanes.size()}};
  call.inputs = {{"x", type, width}};
  call.code = fmt::format("r[i] = x[i].{};", swizzle.selector);
  return with_bitwise_reference(
      std::move(call),
      [lanes = swizzle.lanes](ItemInputs in, std::size_t lane) { return in[0][lanes[lane]]; });
}

Call swizzle_assignment_call(ScalarType type, std::size_t width, const Swizzle& swizzle,
                             std::size_t variant) {
  Call call = vector_call("swizzle", type, fmt::format("{}/assign-{}", width, swizzle.name), width,
                          variant);
  call.outputs = {{"r", type, width}};
  call.inputs = {{"x", type, width}, {"y", type, swizzle.lanes.size()}};
  call.code = fmt::format("{} v = x[i];\nv.{} = y[i];\nr[i] = v;", type_name(type, width),
                          swizzle.selector);
  return with_bitwise_reference(
      std::move(call), [lanes = swizzle.lanes](ItemInputs in, std::size_t lane) {
        const auto found = std::find(lanes.begin(), lanes.end(), lane);
        return found == lanes.end() ? in[0][lane] : in[1][found - lanes.begin()];
      });
}

// Only these are defined: the same number of lanes, or three from four.
Call as_type_call(ScalarType to, std::size_t width, ScalarType from, std::size_t from_width) {
  const std::string function = "as_" + type_name(to, width);
  Call call =
      vector_call(function, from, std::to_string(from_width), width, static_cast<std::size_t>(to));
  call.outputs = {{"r", to, width}};
  call.inputs = {{"x", from, from_width}};
  call.code = fmt::format("r[i] = {}(x[i]);", function);
  return with_bitwise_reference(std::move(call),
                                [](ItemInputs in, std::size_t lane) { return in[0][lane]; });
}

Call vec_step_call(ScalarType type, std::size_t width) {
  Call call = vector_call("vec_step", type, std::to_string(width), width, 0);
  call.outputs = {{"r", ScalarType::int32}};
  call.inputs = {{"x", type, width}};
  call.code = "r[i] = vec_step(x[i]);";
  return with_bitwise_reference(std::move(call), [=](ItemInputs /*in*/, std::size_t /*index*/) {
    return std::bit_ceil(width);
  });
}

void add_for_width(std::vector<Call>& calls, ScalarType type, std::size_t width) {
  calls.push_back(vec_step_call(type, width));
  for (const ScalarType to : all_types) {
    if (to == type || size_of(to) != size_of(type)) continue;
    calls.push_back(as_type_call(to, width, type, width));
    if (width == 4) calls.push_back(as_type_call(to, 3, type, width));
  }
  if (width == 1) return;
  for (const Space space : all_spaces) {
    calls.push_back(vload_call(type, width, space));
    if (space != Space::in_constant) calls.push_back(vstore_call(type, width, space));
  }
  std::size_t variant = 0;
  for (const Swizzle& swizzle : swizzles_of(width)) {
    calls.push_back(swizzle_call(type, width, swizzle, variant++));
    calls.push_back(swizzle_assignment_call(type, width, swizzle, variant++));
  }
  if (width == 3) return;
  for (const std::size_t from : shuffle_widths) {
    for (const bool two : {false, true}) calls.push_back(shuffle_call(two, type, from, width));
  }
}

}  // namespace

void add_vector_cases(Cases& cases) {
  for (const ScalarType type : all_types) {
    for (const std::size_t width : all_widths) add_for_width(cases.calls, type, width);
  }
}

}  // namespace clproof::driver::builtins
