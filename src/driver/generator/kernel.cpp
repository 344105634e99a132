#include "driver/generator/operations.hpp"
#include "driver/generator/passes.hpp"
#include "driver/generator/writer.hpp"

#include <fmt/core.h>

namespace clproof::driver::generator {
namespace {

/// The words that each work-item has in `out` and in `own`.
constexpr std::size_t output_words = 8;
constexpr std::size_t own_words = 4;
/// The first inputs are trip counts, and the rest are any words.
constexpr std::size_t small_inputs = 4;
constexpr std::size_t input_words = 8;

/// The floats that each work-item has in `reals`.
constexpr std::size_t float_inputs = 2;

Node buffer(const std::string& name) {
  const bool is_input = name == "in" || name == "sizes" || name == "reals";
  const Type element = name == "reals" ? Type::number(ScalarType::float32) : uint_type();
  return variable(name, Type::pointer(element, Space::in_global,
                                      name == "in" ? input_words : max_buffer_words, is_input));
}

// A pointer to `count` words of a buffer, in the row of that index.
Node row_of(const std::string& name, const Node& index, std::size_t count) {
  return address_of(element({buffer(name), operation("*", {index, uint_constant(count)})}),
                    Type::pointer(uint_type(), Space::in_global, count));
}

// A linear id over all dimensions.
Node flattened(const char* id, const char* size, std::size_t dimensions, std::size_t axis = 0) {
  Node own{Kind::work_item, uint_type(), id, axis};
  if (axis + 1 == dimensions) return own;
  return operation("+", {operation("*", {flattened(id, size, dimensions, axis + 1),
                                         {Kind::work_item, uint_type(), size, axis}}),
                         own});
}

void choose_launch(Draft& draft) {
  // Odd sizes leave a vectorised group with a remainder, and those over 32 span a GPU's warps.
  const std::vector<Extent> shapes{{1},   {2},    {3},    {4},    {5},    {7},       {8},      {8},
                                   {12},  {16},   {17},   {32},   {33},   {48},      {64},     {96},
                                   {128}, {2, 2}, {4, 3}, {1, 8}, {8, 8}, {2, 3, 2}, {4, 2, 5}};
  Range& range = draft.tree.range;
  do {
    range.global = range.local = draft.random.pick(shapes);
  } while (range.local[0] < draft.mix.min_group_width);
  range.global[0] *= draft.random.between(1, 2);
  range.global.back() *= draft.random.between(1, 2);
  draft.tree.requires_size = draft.chance(policy::required_group_size);
  std::span weights = policy::build_option_weights;
  if (draft.mix.floats > 0) weights = policy::float_build_option_weights;
  if (draft.mix.sub_groups > 0) weights = policy::sub_group_build_option_weights;
  draft.tree.options = policy::build_options.at(draft.weighted(weights));
}

void choose_inputs(Draft& draft) {
  auto& inputs = draft.tree.inputs;
  for (std::size_t word = 0; word < input_words; ++word) {
    inputs["in"].push_back(word < small_inputs ? draft.random.between(word == 0 ? 0 : 2, 3)
                                               : static_cast<std::uint32_t>(draft.random.bits()));
  }
  const std::size_t items = volume_of(draft.tree.range.global);
  for (const std::size_t size : {volume_of(draft.tree.range.local), items})
    inputs["sizes"].push_back(static_cast<std::uint32_t>(size));
  while (draft.mix.floats > 0 && inputs["reals"].size() < float_inputs * items)
    inputs["reals"].push_back(
        std::bit_cast<std::uint32_t>(static_cast<float>(draft.random.between(-7, 7))));
}

// Some arrays in constant memory, and a table of pointers to their elements.
void add_pointer_table(Draft& draft) {
  Nodes& top = draft.tree.root.children;
  const Type element_type = draft.value_type();
  const Type pointer =
      Type::pointer(element_type, Space::in_constant, draft.random.between(1, 2), true);
  Nodes arrays;
  for (int count = draft.random.between(1, 3); count > 0; --count) {
    const std::size_t room = max_value_bytes / element_type.size();
    const Type type =
        Type::array(element_type, std::min<std::size_t>(room, draft.random.between(2, 4)));
    const std::string name = draft.name("c");
    top.push_back(declare(name, type, {draft.literal(type)}, Space::in_constant));
    arrays.push_back(variable(name, type));
  }
  Node entries{Kind::compose, Type::array(pointer, draft.random.between(2, 4))};
  while (entries.children.size() < entries.type.count) {
    const Node& array = draft.random.pick(arrays);
    const std::size_t first = draft.random.below(array.type.count - pointer.count + 1);
    entries.children.push_back(
        address_of(first == 0 ? array : element({array, uint_constant(first)}), pointer));
  }
  top.push_back(declare(draft.name("t"), entries.type, {entries}, Space::in_constant));
}

}  // namespace

std::size_t Writer::group_size() const { return volume_of(draft_.tree.range.local); }

Node Writer::local_index() { return variable("lid", uint_type()); }

Node Writer::small_input() {
  return element({buffer("in"), uint_constant(draft_.random.below(small_inputs))});
}

Node Writer::launch_size(bool of_group) {
  return element({buffer("sizes"), uint_constant(of_group ? 0 : 1)});
}

Node Writer::output(std::size_t slot, const Node& value) {
  const Node first = operation("*", {variable("gid", uint_type()), uint_constant(output_words)});
  return assign({element({buffer("out"), operation("+", {first, uint_constant(slot)})}), value});
}

Nodes Writer::id_declarations() {
  const std::size_t dimensions = draft_.tree.range.local.size();
  Nodes nodes{
      declare("group", uint_type(), {flattened("get_group_id", "get_num_groups", dimensions)}),
      declare("lid", uint_type(), {flattened("get_local_id", "get_local_size", dimensions)}),
      declare("gid", uint_type(), {flattened("get_global_id", "get_global_size", dimensions)})};
  for (const Node& node : nodes)
    variables().push_back(
        {.node = variable(node.name, node.type), .is_uniform = &node == nodes.data()});
  return nodes;
}

Nodes Writer::shared_memory() {
  const Mix& mix = draft_.mix;
  Nodes nodes;
  const auto local_array = [&](const Type& type) {
    nodes.push_back(
        declare(draft_.name("s"), Type::array(type, group_size()), {}, Space::in_local));
    return variable(nodes.back().name, nodes.back().type);
  };
  const auto global_row = [&](const std::string& name, const Node& index, std::size_t count) {
    const Node row = row_of(name, index, count);
    nodes.push_back(declare(draft_.name("g"), row.type, {row}));
    return variable(nodes.back().name, row.type);
  };
  for (int count = mix.exchanges > 0 ? draft_.random.between(1, 2) : 0; count > 0; --count)
    shared_arrays_.push_back({local_array(draft_.value_type())});
  if (mix.exchanges > 0 && draft_.chance(policy::global_shared_array)) {
    shared_arrays_.push_back(
        {global_row("boards", variable("group", uint_type()), group_size()), Space::in_global});
  }
  for (int row = 0; row < (mix.atomics + mix.sub_groups > 0 ? 3 : 0); ++row) {
    counters_.push_back({global_row("totals", uint_constant(row), own_words), Space::in_global,
                         draft_.random.pick(atomic_functions).commutes_with});
  }
  if (mix.pointers == 0) return nodes;
  // Each work-item has memory of its own in both spaces, so that pointers there cannot race.
  const Node cell = element({local_array(draft_.value_type()), local_index()});
  nodes.push_back(assign({cell, expressions_.value(cell.type, 0)}));
  variables().push_back(
      {.node = cell, .space = Space::in_local, .is_writable = true, .is_addressable = true});
  variables().push_back(place_behind(global_row("own", variable("gid", uint_type()), own_words)));
  return nodes;
}

Node Writer::write_kernel_body() {
  is_kernel_ = true;
  variables().push_back({.node = buffer("in"),
                         .space = Space::in_global,
                         .is_uniform = true,
                         .is_addressable = true});
  Nodes body = id_declarations();
  for (std::size_t at = 0; draft_.mix.floats > 0 && at < float_inputs; ++at) {
    const Node row = uint_constant(at * volume_of(draft_.tree.range.global));
    expressions_.float_inputs.push_back(
        element({buffer("reals"), operation("+", {variable("gid", uint_type()), row})}));
  }
  const std::size_t first_own = variables().size();
  append(body, shared_memory());
  const bool cooperates = draft_.mix.cooperates();
  if (cooperates) body.push_back(declaration(uint_type(), true));
  for (int count = draft_.random.between(2, 4); count > 0; --count)
    body.push_back(declaration(draft_.object_type()));

  const Flow flow{.is_uniform = cooperates, .may_return = true};
  append(body, statements(draft_.mix.statements, flow));
  std::size_t slot = 0;
  for (const Place& place : std::span(variables()).subspan(first_own))
    body.push_back(output(slot++, checksum_of(place.node)));
  return block(body);
}

KernelTree generate(const Family& family, std::uint64_t seed, std::uint64_t number) {
  Draft draft(family, Random(seed, fmt::format("{}/{}", family.name, number)));
  choose_launch(draft);
  choose_inputs(draft);

  Nodes& top = draft.tree.root.children;
  if (draft.mix.pointers + draft.mix.aggregates > 0 &&
      draft.chance(policy::program_scope_constant)) {
    const Type type = draft.object_type();
    const std::string name = draft.name("c");
    top.push_back(declare(name, type, {draft.literal(type)}, Space::in_constant));
  }
  if (draft.mix.pointer_tables > 0) add_pointer_table(draft);
  Node kernel{Kind::function, {}, "test"};
  for (const char* name : {"in", "sizes", "reals", "out", "own", "boards", "totals"})
    kernel.children.push_back(declare(name, buffer(name).type));
  kernel.children.push_back(Writer(draft, {}, false).write_kernel_body());
  for (const Draft::Function& function : draft.functions) top.push_back(function.node);
  top.push_back(kernel);
  tidy(draft.tree);
  if (draft.mix.floats > 0) make_exact(draft.tree);
  return draft.tree;
}

}  // namespace clproof::driver::generator
