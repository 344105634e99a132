#include "core/base/patterns.hpp"
#include "core/base/text.hpp"
#include "kernels/sanitizer/rewriting/rewriter.hpp"

#include <fmt/format.h>

// The built-in functions that access memory, synchronise, or do not work lane by lane.

namespace clproof::kernels::sanitizer {
namespace {

// A pointer argument before it was converted to the parameter's address space and qualifiers.
const Node& as_written(const Node& argument) {
  const Node* inner = &argument;
  while (inner->is(Node::Kind::conversion) && (*inner)[0].type().is(Type::Kind::pointer))
    inner = inner->children.data();
  return *inner;
}

// The number in a name such as vload4 or vstore_half8_rte, or else 1.
std::size_t width_in(const std::string& name) {
  const std::size_t digit = name.find_first_of("123456789");
  return digit == std::string::npos ? 1 : std::stoul(name.substr(digit));
}

}  // namespace

struct Rewriter::BuiltIn {
  /// Globs, separated by spaces.
  const char* names;
  Value (Rewriter::*rewrite)(const Node& call, Text taint);
  /// Whether all of a work-group must call it, or none.
  bool synchronises = false;
};

const Rewriter::BuiltIn* Rewriter::built_in_named(Text name) {
  static constexpr auto table = std::to_array<BuiltIn>({
      {"barrier work_group_barrier", &Rewriter::barrier, true},
      {"work_group_*", &Rewriter::work_group_function, true},
      {"async_work_group_*copy", &Rewriter::copy, true},
      {"wait_group_events", &Rewriter::wait, true},
      {"get_global_* get_group_id get_num_groups", &Rewriter::work_item_function},
      {"sub_group_barrier", &Rewriter::sub_group_barrier},
      {"*mem_fence atomic_work_item_fence", &Rewriter::fence},
      {"atomic_* atom_*", &Rewriter::atomic},
      {"vload* vstore*", &Rewriter::vector_access},
      {"intel_sub_group_block_*", &Rewriter::block_access},
      {"fract frexp lgamma_r modf remquo sincos", &Rewriter::with_second_result},
      {"sub_group_*reduce* sub_group_*scan* sub_group_a[ln][ly]", &Rewriter::combination},
      {"*sub_group_* shuffle shuffle2 bitselect *prefetch get_fence", &Rewriter::exchange},
      {"to_global to_local to_private", &Rewriter::spliced},
      {"select", &Rewriter::select},
      {"dot *length *distance *normalize any all as_*", &Rewriter::across_lanes},
      {"read_image* write_image*", &Rewriter::image_access},
      {"printf", &Rewriter::print},
  });
  for (const BuiltIn& row : table) {
    for (const std::string& pattern : split(row.names, " ")) {
      if (matches(pattern, name)) return &row;
    }
  }
  return nullptr;
}

bool Rewriter::built_in_synchronises(Text name) {
  const BuiltIn* row = built_in_named(name);
  return row != nullptr && row->synchronises;
}

Rewriter::Value Rewriter::call_built_in(const Node& call, Text taint) {
  kernel_.uses_sub_groups |= matches("*sub_group*", call.name);
  facts_.asks_about_groups |= matches("get_*local_*", call.name) || matches("*group*", call.name);
  if (const BuiltIn* row = built_in_named(call.name)) {
    facts_.synchronises |= row->synchronises;
    return (this->*row->rewrite)(call, taint);
  }
  for (const Node& argument : call.children) {
    if (argument.type().is(Type::Kind::pointer)) refuse(call, "a call of " + call.name);
  }
  return spliced(call, taint);
}

Rewriter::Value Rewriter::work_item_function(const Node& call, Text taint) {
  return {fmt::format("clp_{}(clp{})", call.name,
                      call.children.empty() ? "" : ", " + value(call[0], taint).text)};
}

Rewriter::Value Rewriter::barrier(const Node& call, Text /*taint*/) {
  std::string setup;
  const Value flags = hold(call[0], setup, true);
  frame_->hoisted +=
      fmt::format("{}clp_barrier({}, {});\n", setup, convergence_at(call), flags.text);
  // These are the parser's values of CLK_LOCAL_MEM_FENCE and CLK_GLOBAL_MEM_FENCE.
  if ((call[0].value.value_or(0) & 1) != 0) interval_ = facts_.intervals.add();
  kernel_.orders_global_memory |= (call[0].value.value_or(2) & 2) != 0;
  return {"((void)0)"};
}

Rewriter::Value Rewriter::sub_group_barrier(const Node& call, Text /*taint*/) {
  kernel_.has_sub_group_barriers = kernel_.orders_global_memory = true;
  std::string setup;
  const Value flags = hold(call[0], setup);
  return {after(fmt::format("{}clp_sub_group_fence(clp, {});", setup, flags.text),
                "sub_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)")};
}

Rewriter::Value Rewriter::fence(const Node& call, Text /*taint*/) {
  facts_.has_fences = true;
  return spliced(call, "");
}

// Parked work-items give zeros. A broadcast uses the value of only one work-item.
Rewriter::Value Rewriter::work_group_function(const Node& call, Text /*taint*/) {
  std::string setup;
  const std::string text = splice(call, [&](const Node& argument) {
    const Value held = hold(argument, setup, true);
    if (!call.name.ends_with("broadcast")) setup += use(call, held.taint, call.name);
    return held.text;
  });
  const std::string result = new_name("v");
  frame_->hoisted += fmt::format("{}clp_converge({}); const {} {} = {};\n", setup,
                                 convergence_at(call), call.type().spelling, result, text);
  return {result};
}

Rewriter::Value Rewriter::combination(const Node& call, Text /*taint*/) {
  return {splice(call, [&](const Node& argument) {
    return argument.is_constant ? text_of(argument) : used_value(argument, call.name);
  })};
}

// It takes values from other work-items or lanes, so its arguments' taints say nothing of its own.
Rewriter::Value Rewriter::exchange(const Node& call, Text /*taint*/) { return spliced(call, ""); }

Rewriter::Value Rewriter::copy(const Node& call, Text /*taint*/) {
  facts_.has_copies = kernel_.orders_global_memory = true;
  std::string setup;
  std::array places{pointee_of(call[1], setup, true), pointee_of(call[0], setup, true)};
  const std::string count = hold(call[2], setup, true).text;
  const std::string stride = call.children.size() == 5 ? hold(call[3], setup, true).text : "1";
  const Type& type = *call[0].type().element.type;
  const std::string index = new_name("i");
  const std::string taint = new_name("t");
  const std::string element = new_name("v");
  std::string body = fmt::format("uint {} = 0;", taint);
  std::string spans;
  std::string room;
  for (Place& place : places) {
    const bool is_source = &place == places.data();
    const std::string step =
        fmt::format("(ulong){} * {}", place.space == clp_local ? "1" : stride, type.bytes);
    const std::size_t site = kernel_.sites.size();
    const std::string object = object_of(place, ProgramFacts::how_of(site));
    if (place.space == clp_local) room = fmt::format("{}.bytes / {}", object, type.bytes);
    spans += fmt::format(
        "clp_add_span(clp, (clp_span){{{0}, clp_stack + {1}, {2} - {0}.base, {3}, {4}, {5}, {6}, "
        "{7}}});",
        object, site, address_of(place.pointer.text, place.space), count, step, type.bytes,
        ProgramFacts::how_of(site), ProgramFacts::grain_of(place.pointer.aliases));
    place.offset = fmt::format("{} * {}", index, step);
    const unsigned how = clp_is_copy | (is_source ? clp_reads : clp_writes);
    const std::string lvalue =
        reach(place, {&call, how, &type, Shape::of(type), taint, is_source ? "" : element}, body);
    body += is_source ? fmt::format("{} {} = {};", type.spelling, element, lvalue)
                      : fmt::format("{} = {};", lvalue, element);
  }
  const std::string arguments = fmt::format(
      "{} * 31 + {} * 7 + {} * 3 + {}", address_of(places[0].pointer.text, places[0].space),
      address_of(places[1].pointer.text, places[1].space), count, stride);
  // A wild count ends at the first element that is outside local memory.
  frame_->hoisted += fmt::format(
      "{0}clp_start_copy({1}, {2});"
      "for (ulong {3} = clp->member; !clp->parked && {3} < {4} && {3} <= {5}; {3} += "
      "clp->group_size) {{ {6}{7} }}{8}\n",
      setup, check_at(new_site(call, {.action = call.name})), arguments, index, count, room, body,
      pass_on(taint, ""), spans);
  // A zero is an event only in an initialiser.
  return {after(fmt::format("event_t {} = {};", element, value(call.children.back(), "").text),
                element)};
}

Rewriter::Value Rewriter::wait(const Node& call, Text /*taint*/) {
  frame_->hoisted += fmt::format("clp_wait({});\n", convergence_at(call));
  return {"((void)0)"};
}

Rewriter::Value Rewriter::atomic(const Node& call, Text /*taint*/) {
  const auto is = [&](const char* pattern) { return matches(pattern, call.name); };
  const bool only_writes = is("atomic_store*") || is("atomic_init") || is("atomic_flag_clear*");
  const bool is_read = !only_writes && &call != discarded_;
  const bool overwrites = only_writes || (!is_read && (is("atom*_xchg") || is("atomic_exchange*")));
  const unsigned how = (is("atomic_init") ? 0 : clp_is_atomic) | (overwrites ? 0 : clp_reads) |
                       (is("atomic_load*") ? 0 : clp_writes);
  std::string setup;
  std::string operands = "0";
  std::vector<std::string> arguments(call.children.size());
  // OpenCL C 2.0's atomics order memory unless they are told not to.
  bool has_order = call[0].type().element.type->is(Type::Kind::atomic);
  for (std::size_t index = arguments.size(); index-- > 0;) {
    const Node& argument = call[index];
    if (argument.is_constant || !argument.type().is(Type::Kind::pointer)) {
      const Value held = argument.is_constant ? value(argument, "") : hold(argument, setup);
      operands = fmt::format("clp_either({}, {})", operands, held.taint);
      arguments[index] = held.text;
      has_order &= !(held.text == "memory_order_relaxed" &&
                     (index + 1 == arguments.size() || !is("*compare*")));
      continue;
    }
    // A second pointer is to the expected value of a comparison.
    Place place = object_at(as_written(argument), setup);
    place.is_volatile = false;
    const Type& type = *as_written(argument).type().element.type;
    const Access access{&call, index == 0 ? how : clp_reads | clp_writes, &type, Shape::of(type),
                        new_name("t")};
    setup += fmt::format("uint {} = {};", access.taint, operands);
    arguments[index] = '&' + reach(place, access, setup);
    setup += kernel_.reports ? "" : pass_on(access.taint, "");
    if (kernel_.reports && index != 0) setup += use(call, access.taint, "atomic comparison");
  }
  if (is("*cmpxchg") || is("*compare*")) facts_.swaps.push_back(facts_.accesses.size() - 1);
  facts_.release();
  frame_->has_atomics = true;
  facts_.reads_atomics |= is_read;
  facts_.acquires |= is_read && has_order;
  if (is_read) setup += "clp->has_acquired = true;";
  return {after(setup, fmt::format("{}({})", call.name, fmt::join(arguments, ", ")))};
}

Rewriter::Value Rewriter::vector_access(const Node& call, Text taint) {
  const bool stores = call.name.starts_with("vstore");
  const bool is_aligned = call.name.find("a_half") != std::string::npos;
  const std::size_t width = width_in(call.name);
  const std::size_t stride = is_aligned && width == 3 ? 4 : width;
  std::string setup;
  const Value data = stores ? hold(call[0], setup) : Value();
  const Node& position = call[stores ? 1 : 0];
  const Value index = hold(position, setup);
  setup += use(position, index.taint, "subscript");
  const Node& pointer = as_written(call.children.back());
  const Type& type = *pointer.type().element.type;
  Place place = pointee_of(pointer, setup);
  place.is_volatile = false;
  place.offset = fmt::format("{} * {}", index.text, stride * type.bytes);
  if (is_aligned) place.required_alignment = stride * type.bytes;
  Access access{&call, stores ? clp_writes : clp_reads, &type, Shape::of(width, type.bytes),
                new_name("t")};
  if (stores && call[0].type().component().bytes == type.bytes) access.value = data.text;
  setup += fmt::format("uint {} = {};", access.taint, data.taint);
  // Without cl_khr_fp16 a pointer to half cannot be indexed, even to take an address.
  std::string address = reach(place, access, setup);
  address.resize(address.find('['));
  if (stores) return {after(setup, fmt::format("{}({}, 0, {})", call.name, data.text, address))};
  return {
      after(setup + pass_on(access.taint, taint), fmt::format("{}(0, {})", call.name, address))};
}

// Each work-item of the sub-group has one element of each row.
Rewriter::Value Rewriter::block_access(const Node& call, Text taint) {
  if (!call[0].type().is(Type::Kind::pointer)) return spliced(call, "");
  const bool stores = call.children.size() == 2;
  std::string setup;
  Place place = pointee_of(call[0], setup);
  const Type& element = *call[0].type().element.type;
  const Type& type = stores ? call[1].type() : call.type();
  const Value data = stores ? hold(call[1], setup) : Value{new_name("v")};
  if (!stores) setup += fmt::format("{} {} = 0;", type.spelling, data.text);
  for (std::size_t row = 0; row < type.length; ++row) {
    const std::string lane = type.length == 1 ? data.text : fmt::format("{}.s{:x}", data.text, row);
    const std::string lanes =
        type.length == 1 ? Swizzle::run(0, 16).text() : Swizzle::run(row, 1).text();
    place.offset =
        fmt::format("(ulong)(get_sub_group_local_id() + {} * get_max_sub_group_size()) * {}", row,
                    element.bytes);
    const Access access{&call, stores ? clp_writes : clp_reads, &element, Shape::of(element),
                        new_name("t")};
    setup += fmt::format("uint {} = clp_gather({}, {});", access.taint, data.taint,
                         Swizzle::run(row, 1).text());
    const std::string lvalue = reach(place, access, setup);
    setup += stores ? fmt::format("{} = {};", lvalue, lane)
                    : fmt::format("{} = {};", lane, lvalue) +
                          pass_on(fmt::format("clp_scatter({}, {})", access.taint, lanes), taint);
  }
  return {after(setup, stores ? "(void)0" : data.text)};
}

Rewriter::Value Rewriter::with_second_result(const Node& call, Text taint) {
  std::string setup;
  std::string operands = "0";
  const std::string text = splice(call, [&](const Node& argument) {
    if (!argument.type().is(Type::Kind::pointer)) {
      const Value held = hold(argument, setup);
      setup += pass_on(held.taint, taint);
      operands = fmt::format("clp_either({}, {})", operands, held.taint);
      return held.text;
    }
    const Place place = object_at(as_written(argument), setup);
    const Type& type = *as_written(argument).type().element.type;
    const Access access{&call, clp_writes, &type, Shape::of(type), new_name("t")};
    setup += fmt::format("uint {} = {};", access.taint, operands);
    return '&' + reach(place, access, setup);
  });
  return {after(setup, text)};
}

Rewriter::Value Rewriter::select(const Node& call, Text taint) {
  return choice({&call[2], &call[1], &call[0]}, taint, [](Text test, Text yes, Text no) {
    return fmt::format("select({}, {}, {})", no, yes, test);
  });
}

Rewriter::Value Rewriter::across_lanes(const Node& call, Text taint) {
  const bool reinterprets = call.name.starts_with("as_");
  // The parser's as_type is variadic, so its argument seems to be promoted.
  const Node* first = &call[0];
  while (reinterprets && first->is(Node::Kind::conversion)) first = first->children.data();
  const bool keeps_lanes = reinterprets && first->type().length == call.type().length;
  if (taint.empty() || keeps_lanes) return spliced(call, taint);
  // Part of a value that changes shape may never be used, as when a float4 is made a float3.
  if (reinterprets && first->type().length > 1 && call.type().length > 1) return spliced(call, "");
  const std::string own = new_name("t");
  const std::string result = new_name("v");
  const std::string setup = fmt::format("uint {} = 0; const {} {} = {};", own, call.type().spelling,
                                        result, spliced(call, own).text);
  const std::string used =
      fmt::format("clp_spread(clp_only({}, {}))", own, Shape::of(first->type()).lanes);
  return {after(setup + pass_on(used, taint), result)};
}

// The plain run prints, so this one does not print it all again.
Rewriter::Value Rewriter::print(const Node& call, Text /*taint*/) {
  std::string setup;
  for (const Node& argument : call.children) {
    if (argument.is_constant) continue;
    const Node& given =
        argument.is(Node::Kind::conversion) && argument.type().is(Type::Kind::floating)
            ? argument[0]
            : argument;
    setup += fmt::format("(void)({});", used_value(given, "printf"));
  }
  return {after(setup, "0")};
}

}  // namespace clproof::kernels::sanitizer
