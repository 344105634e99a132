#include "kernels/capture/launch_plan.hpp"

#include "core/base/lists.hpp"

#include <fstream>
#include <numeric>

namespace clproof::kernels::capture {
namespace {

using sanitizer::Obstacle;
using Declared = sanitizer::Outline::Parameter;

/// Memory objects that overlap, and so must be parts of one buffer.
struct Span {
  std::size_t origin = 0;
  std::size_t end = 0;
  /// Indices among the launch's memory.
  std::vector<std::size_t> members;
};

std::vector<Span> spans_of(const std::vector<MemoryRecord>& memory) {
  const std::vector<std::size_t> order = rising_order(
      memory, [](const MemoryRecord& each) { return std::pair(each.allocation, each.origin); });
  std::vector<Span> spans;
  for (const std::size_t index : order) {
    const MemoryRecord& own = memory[index];
    if (spans.empty() || own.origin >= spans.back().end ||
        own.allocation != memory[spans.back().members[0]].allocation)
      spans.push_back({own.origin, own.origin});
    spans.back().end = std::max(spans.back().end, own.origin + own.bytes);
    spans.back().members.push_back(index);
  }
  std::ranges::sort(spans, {}, [](const Span& span) { return std::ranges::min(span.members); });
  return spans;
}

std::vector<std::byte> contents_of(const Span& span, const std::vector<MemoryRecord>& memory,
                                   const std::vector<Chunks>& contents, std::ifstream& data) {
  std::vector<std::byte> bytes(span.end - span.origin);
  for (const std::size_t index : span.members) {
    for (std::size_t start = 0; start < memory[index].bytes; start += chunk_bytes) {
      const std::uint64_t place = contents.at(index).at(start / chunk_bytes);
      if (place == 0) continue;
      data.seekg(static_cast<std::streamoff>(place - 1));
      data.read(reinterpret_cast<char*>(&bytes[memory[index].origin - span.origin + start]),
                static_cast<std::streamsize>(std::min(chunk_bytes, memory[index].bytes - start)));
    }
  }
  if (!data) throw std::runtime_error("the capture's data could not be read");
  return bytes;
}

// Memory that is not whole elements of one type stays bytes.
ScalarType type_for(const Declared& declared, std::size_t bytes) {
  const std::vector<sanitizer::Outline::Run>& runs = declared.runs;
  const bool is_plain =
      runs.size() == 1 &&
      (declared.scalar || runs[0].count * size_of(runs[0].type) == declared.bytes);
  return is_plain && bytes % declared.bytes == 0 ? runs[0].type : ScalarType::uint8;
}

std::vector<std::uint8_t> padding_of(const Declared& declared) {
  std::vector<std::uint8_t> padding(declared.bytes, 1);
  for (const sanitizer::Outline::Run& run : declared.runs)
    std::fill_n(&padding.at(run.offset), run.count * size_of(run.type), 0);
  const std::size_t used = std::ranges::count(padding, 0);
  return used == 0 || used == padding.size() ? std::vector<std::uint8_t>() : padding;
}

PlanBuffer buffer_for(const Span& span, const LaunchRecord& launch,
                      const std::vector<Declared>& parameters) {
  const MemoryRecord& first = launch.memory[span.members[0]];
  const std::size_t bytes = span.end - span.origin;
  PlanBuffer buffer{.starts_undefined = !first.is_set, .image = first.image};
  std::size_t divisor = bytes;
  for (const std::size_t index : span.members)
    divisor = std::gcd(divisor, launch.memory[index].bytes);
  // It takes its name and type from the first argument that is all of it.
  for (std::size_t index = parameters.size(); index-- > 0;) {
    const std::optional<std::size_t> memory = launch.arguments[index].memory;
    if (!memory || std::ranges::count(span.members, *memory) == 0) continue;
    const bool is_whole = launch.memory[*memory].bytes == bytes;
    if (!is_whole && !buffer.name.empty()) continue;
    buffer.name = (is_whole ? "" : "parent_of_") + parameters[index].name;
    buffer.type = type_for(parameters[index], divisor);
  }
  if (first.image) {
    if (!image_format_of(first.image->order, first.image->channel_type))
      throw Obstacle(buffer.name + " is an image in a format of the driver's own");
    buffer.type = first.image->format().type.storage;
    if (first.is_read_only) buffer.use = PlanBuffer::Use::input;
  }
  buffer.count = bytes / size_of(buffer.type);
  return buffer;
}

Argument memory_argument(std::size_t index, const std::vector<MemoryRecord>& memory,
                         const std::vector<Span>& spans) {
  const auto span = std::ranges::find_if(
      spans, [&](const Span& each) { return std::ranges::count(each.members, index) != 0; });
  Argument argument{.kind = Argument::Kind::buffer,
                    .number = static_cast<std::size_t>(span - spans.begin())};
  if (memory[index].bytes == span->end - span->origin) return argument;
  argument.part_origin = memory[index].origin - span->origin;
  argument.part_bytes = memory[index].bytes;
  return argument;
}

Argument argument_for(const ArgumentRecord& given, const Declared& declared,
                      const std::vector<MemoryRecord>& memory, const std::vector<Span>& spans) {
  using enum Declared::Kind;
  if (declared.kind == local_memory) return Argument::local_memory(given.size);
  if (declared.kind == value) {
    return {.value = {std::vector(given.value.begin(), given.value.end()),
                      declared.scalar.value_or(ScalarType::uint8)}};
  }
  if (declared.kind == sampler && given.sampler)
    return {.kind = Argument::Kind::sampler, .sampler = *given.sampler};
  if (declared.kind != other && given.memory) return memory_argument(*given.memory, memory, spans);
  if (declared.kind == buffer && given.value.find_first_not_of('\0') == std::string::npos)
    return Argument::null();
  throw Obstacle(declared.name + " is a pipe, a queue, or an object that an extension made");
}

}  // namespace

LaunchPlan::LaunchPlan(TestPlan program, const std::vector<Declared>& parameters,
                       const CapturedLaunch& launch, const std::filesystem::path& data)
    : plan(std::move(program)) {
  const LaunchRecord& record = launch.record;
  if (parameters.size() != record.arguments.size())
    throw Obstacle("the source's kernel has other arguments than the program gave");
  for (const MemoryRecord& each : record.memory) {
    if (each.image &&
        std::ranges::count(record.memory, each.allocation, &MemoryRecord::allocation) > 1)
      throw Obstacle("an image shares its memory with another argument");
  }
  const std::vector<Span> spans = spans_of(record.memory);
  const std::vector<Chunks> initial = transformed(record.memory, &MemoryRecord::contents);
  std::ifstream file(data, std::ios::binary);
  for (const Span& span : spans) {
    PlanBuffer& buffer = plan.buffers.emplace_back(buffer_for(span, record, parameters));
    buffer.initial = {contents_of(span, record.memory, initial, file), buffer.type};
    const auto owner = std::ranges::find(parameters, buffer.name, &Declared::name);
    const bool holds_records = owner != parameters.end() && !owner->scalar && !buffer.image &&
                               buffer.type == ScalarType::uint8;
    paddings.push_back(holds_records ? padding_of(*owner) : std::vector<std::uint8_t>());
    if (!launch.results) continue;
    const bool is_unchanged = std::ranges::all_of(span.members, [&](std::size_t index) {
      return launch.results->at(index) == initial[index];
    });
    results.push_back(
        is_unchanged ? buffer.initial
                     : Array(contents_of(span, record.memory, *launch.results, file), buffer.type));
  }
  plan.guarded = false;
  Launch& own = plan.launches.at(0);
  own.range = {record.global, record.local, record.offset};
  if (std::ranges::count(record.offset, 0) == std::ssize(record.offset)) own.range.offset.clear();
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    const Declared& declared = parameters[index];
    own.arguments.push_back(argument_for(record.arguments[index], declared, record.memory, spans));
    signature.push_back({.name = declared.name,
                         .scalar = declared.scalar,
                         .width = declared.scalar ? declared.runs.at(0).count : 1});
  }
}

}  // namespace clproof::kernels::capture
