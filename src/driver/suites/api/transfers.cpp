#include "core/base/integers.hpp"
#include "driver/suites/api/cases.hpp"
#include "driver/suites/api/target.hpp"

#include <fmt/core.h>

// Each command that moves a buffer's bytes, on each kind of memory.

namespace clproof::driver::api {
namespace {

constexpr std::string_view stepping_source =
    R"(kernel void step_bytes(global uchar* bytes, ulong first) {
  bytes[first + get_global_id(0)] += get_global_id(0) % 251 + 1;
}
)";

/// The start and the size of a part of the model. Its ends are odd, and it reaches past the first
/// quarter.
std::pair<std::size_t, std::size_t> region_of(const Target& target) {
  return {13, target.model.size() * 3 / 8 + 2};
}

Bytes part_of(const Bytes& bytes, std::size_t first, std::size_t size) {
  const std::span part = std::span(bytes).subspan(first, size);
  return {part.begin(), part.end()};
}

void put(const Bytes& part, Bytes& into, std::size_t first) {
  std::copy(part.begin(), part.end(), std::span(into).subspan(first).begin());
}

// Whatever follows a blocking command may rely on it. Otherwise its event is waited for.
template <bool Blocks>
Term transfer(Script& script, const std::string& function, Terms arguments,
              const std::string& result = "") {
  arguments.insert(arguments.begin() + 1, Blocks ? NAMED(CL_TRUE) : NAMED(CL_FALSE));
  const Order order{.event = Blocks ? "" : script.numbered("done")};
  Term made = script.enqueue(function, arguments, order, result);
  if (!Blocks) script.call("clWaitForEvents", {1, list_of({handle(order.event)})});
  return made;
}

template <bool Blocks>
void read_part(Script& script, Target& target) {
  const auto [first, size] = region_of(target);
  const Term destination = script.memory("landing", Bytes(size));
  transfer<Blocks>(script, "clEnqueueReadBuffer",
                   {target.buffer, target.base + first, size, destination});
  script.call("copy_bytes",
              {script.output("at_once", {part_of(target.model, first, size)}), destination, size});
}

template <bool Blocks>
void write_part(Script& script, Target& target) {
  const auto [first, size] = region_of(target);
  const Bytes fresh = script.random_bytes(size);
  const Term source = script.memory("fresh", fresh);
  transfer<Blocks>(script, "clEnqueueWriteBuffer",
                   {target.buffer, target.base + first, size, source});
  script.call("copy_bytes", {source, script.memory("zeros", Bytes(size)), size});
  put(fresh, target.model, first);
}

// Copies out of the target, into it, and within it.
void copy_parts(Script& script, Target& target) {
  const auto [first, size] = region_of(target);
  Bytes model = script.random_bytes(2 * size + 8);
  const Term other = script.buffer("other", model);
  const std::size_t second = target.model.size() - size - 2;
  script.enqueue("clEnqueueCopyBuffer", {target.buffer, other, target.base + first, 5, size});
  put(part_of(target.model, first, size), model, 5);
  script.enqueue("clEnqueueCopyBuffer", {other, target.buffer, size + 7, target.base + 1, size});
  put(part_of(model, size + 7, size), target.model, 1);
  script.enqueue("clEnqueueCopyBuffer",
                 {target.buffer, target.buffer, target.base + first, target.base + second, size});
  put(part_of(target.model, first, size), target.model, second);
  script.expect_in(other, model);
}

// Each pattern leaves the ends of the one before showing.
void fill_parts(Script& script, Target& target) {
  std::size_t first = 0;
  std::size_t end = target.model.size();
  for (std::size_t size = 128; size > 0; size /= 2) {
    const Bytes pattern = script.random_bytes(size);
    const Term source = script.memory(script.numbered("pattern"), pattern);
    first += size == 128 ? 0 : size;
    end -= size;
    script.enqueue("clEnqueueFillBuffer",
                   {target.buffer, source, size, target.base + first, end - first});
    // The driver must have copied it.
    script.call("copy_bytes", {source, values(Bytes(size)), size});
    for (std::size_t at = first; at < end; at += size) put(pattern, target.model, at);
  }
}

using Triple = std::vector<std::size_t>;

/// Where a rectangle lies in some bytes.
struct RectLayout {
  std::size_t offset_of(std::size_t x, std::size_t y, std::size_t z) const {
    return (origin[2] + z) * slice + (origin[1] + y) * row + origin[0] + x;
  }

  Triple origin;
  std::size_t row;
  std::size_t slice;
};

/// Three slices of a target's second half, with gaps between rows and between slices.
struct Box {
  explicit Box(const Target& target)
      : base(target.base),
        region{target.model.size() / 48 - 2, 2, 3},
        frame{{3, 1, 0}, region[0] + 6, (region[0] + 6) * 4},
        other{{1, 2, 1}, region[0] + 1, (region[0] + 1) * 5} {
    frame.origin[2] = divide_up(base + target.model.size() / 4, frame.slice);
  }

  std::size_t other_size() const { return other.slice * 4; }
  /// Calls `visit` with the offsets of each byte in the target's model, and in the other memory.
  template <class Visit>
  void for_each_byte(const Visit& visit) const {
    for (std::size_t z = 0; z < region[2]; ++z) {
      for (std::size_t y = 0; y < region[1]; ++y) {
        for (std::size_t x = 0; x < region[0]; ++x)
          visit(frame.offset_of(x, y, z) - base, other.offset_of(x, y, z));
      }
    }
  }
  /// The arguments from the origins to the pitches.
  Terms shape(const RectLayout& first, const RectLayout& second) const {
    return {sizes(first.origin), sizes(second.origin), sizes(region), first.row,
            first.slice,         second.row,           second.slice};
  }

  std::uint64_t base;
  Triple region;
  RectLayout frame;
  RectLayout other;
};

// With `Tight`, the host's pitches are given as 0, which means that it has no gaps.
template <bool Tight>
Terms host_shape(Box& box) {
  if (Tight) box.other = {{0, 0, 0}, box.region[0], box.region[0] * box.region[1]};
  return box.shape(box.frame, Tight ? RectLayout{box.other.origin, 0, 0} : box.other);
}

template <bool Tight>
void read_box(Script& script, Target& target) {
  Box box(target);
  const Terms shape = host_shape<Tight>(box);
  const Bytes initial = script.random_bytes(box.other_size());
  Bytes expected = initial;
  box.for_each_byte(
      [&](std::size_t own, std::size_t other) { expected.at(other) = target.model.at(own); });
  transfer<Tight>(
      script, "clEnqueueReadBufferRect",
      joined<Terms>({{target.buffer}, shape, {script.output("box", {expected}, initial)}}));
}

template <bool Tight>
void write_box(Script& script, Target& target) {
  Box box(target);
  const Terms shape = host_shape<Tight>(box);
  const Bytes fresh = script.random_bytes(box.other_size());
  box.for_each_byte(
      [&](std::size_t own, std::size_t other) { target.model.at(own) = fresh.at(other); });
  transfer<Tight>(script, "clEnqueueWriteBufferRect",
                  joined<Terms>({{target.buffer}, shape, {script.memory("box", fresh)}}));
}

template <bool Inward>
void copy_box(Script& script, Target& target) {
  const Box box(target);
  Bytes model = script.random_bytes(box.other_size());
  const Term other = script.buffer("other", model);
  script.enqueue("clEnqueueCopyBufferRect",
                 Inward ? joined({Terms{other, target.buffer}, box.shape(box.other, box.frame)})
                        : joined({Terms{target.buffer, other}, box.shape(box.frame, box.other)}));
  box.for_each_byte([&](std::size_t own, std::size_t at) {
    (Inward ? target.model.at(own) : model.at(at)) = Inward ? model.at(at) : target.model.at(own);
  });
  script.expect_in(other, model);
}

// Maps two overlapping regions at once.
void map_to_read(Script& script, Target& target) {
  const auto [first, size] = region_of(target);
  const std::size_t second = first + size / 2;
  const Term one =
      transfer<true>(script, "clEnqueueMapBuffer",
                     {target.buffer, NAMED(CL_MAP_READ), target.base + first, size}, "one");
  const Term two =
      transfer<false>(script, "clEnqueueMapBuffer",
                      {target.buffer, NAMED(CL_MAP_READ), target.base + second, size}, "two");
  script.call("copy_bytes",
              {script.output("first", {part_of(target.model, first, size)}), one, size});
  script.enqueue("clEnqueueUnmapMemObject", {target.buffer, one});
  script.call("copy_bytes",
              {script.output("second", {part_of(target.model, second, size)}), two, size});
  script.enqueue("clEnqueueUnmapMemObject", {target.buffer, two});
}

// Unless the region is invalidated, what is not written must stay.
template <bool Invalidates>
void map_to_write(Script& script, Target& target) {
  const auto [first, size] = region_of(target);
  const std::size_t margin = Invalidates ? 0 : 9;
  const Bytes fresh = script.random_bytes(size - 2 * margin);
  const Term mapped = transfer<true>(
      script, "clEnqueueMapBuffer",
      {target.buffer, Invalidates ? NAMED(CL_MAP_WRITE_INVALIDATE_REGION) : NAMED(CL_MAP_WRITE),
       target.base + first, size},
      "mapped");
  script.call("copy_bytes", {mapped + margin, script.memory("fresh", fresh), fresh.size()});
  script.enqueue("clEnqueueUnmapMemObject", {target.buffer, mapped});
  put(fresh, target.model, first + margin);
}

void step_in_a_kernel(Script& script, Target& target) {
  const auto [first, size] = region_of(target);
  const std::size_t items = std::min<std::size_t>(size, 2048);
  const std::size_t start = first + size - items;
  const Term offset = values(std::vector<cl_ulong>{target.base + start});
  script.launch(script.kernel("step_bytes", {target.buffer, offset}), {{items}, {1}});
  for (std::size_t at = 0; at < items; ++at)
    target.model[start + at] = static_cast<std::uint8_t>(target.model[start + at] + at % 251 + 1);
}

struct Command {
  std::string_view name;
  std::vector<void (*)(Script&, Target&)> variants;
  std::string_view source;
};

}  // namespace

void add_transfer_cases(Rows& rows) {
  const std::vector<Command> commands{
      {"clEnqueueReadBuffer", {read_part<true>, read_part<false>}},
      {"clEnqueueWriteBuffer", {write_part<true>, write_part<false>}},
      {"clEnqueueCopyBuffer", {copy_parts}},
      {"clEnqueueFillBuffer", {fill_parts}},
      {"clEnqueueReadBufferRect", {read_box<false>, read_box<true>}},
      {"clEnqueueWriteBufferRect", {write_box<false>, write_box<true>}},
      {"clEnqueueCopyBufferRect", {copy_box<false>, copy_box<true>}},
      {"clEnqueueMapBuffer", {map_to_read}},
      {"clEnqueueUnmapMemObject", {map_to_write<false>, map_to_write<true>}},
      {"clEnqueueNDRangeKernel", {step_in_a_kernel}, stepping_source},
  };
  // Drivers move a few bytes in one way, and many in another.
  constexpr std::array<std::size_t, 2> target_sizes{1024, 1U << 19U};
  for (const Command& command : commands) {
    for (const Placement& placement : placements) {
      std::vector<WriteScript> scripts;
      for (const std::size_t size : target_sizes) {
        for (const auto variant : command.variants) {
          scripts.emplace_back([=](Script& script) {
            Target target(script, placement, size);
            variant(script, target);
            target.verify();
          });
        }
      }
      const bool is_huge = placement.boundary > 0;
      TableSuite::Row& row = rows.emplace_back(script_case(
          fmt::format("{}/{}", command.name, placement.name), std::string(command.source), scripts,
          {.int64 = !command.source.empty(),
           .buffer_bytes = is_huge ? placement.boundary + target_sizes.back() : 0}));
      row.info.family = "api/transfers";
      row.info.traits = {static_cast<int>(&command - commands.data()),
                         static_cast<int>(&placement - placements.data())};
      // One process runs them all, so that two such buffers are never wanted at once.
      if (is_huge) row.info.batch = "api huge";
    }
  }
}

}  // namespace clproof::driver::api
