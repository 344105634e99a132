#include "kernels/diagnose/captured_file.hpp"

#include "kernels/comparing/differences.hpp"
#include "kernels/worker/bounds.hpp"

#include <cmath>

namespace clproof::kernels {
namespace {

// A file compares structs as bytes, so those that rounding changed become padding. It gives false
// if the element is no struct with floats.
bool allow_low_digits(const sanitizer::Outline::Parameter& element, const Array& own,
                      const Array& other, std::vector<std::uint8_t>& padding) {
  if (std::ranges::none_of(element.runs, is_float, &sanitizer::Outline::Run::type)) return false;
  for (std::size_t index = 0; index < own.size(); ++index) {
    if (own.bits(index) == other.bits(index)) continue;
    padding.resize(element.bytes);
    padding[index % element.bytes] = 1;
  }
  return padding.empty() || std::ranges::count(padding, 0) > 0;
}

}  // namespace

bool is_changed(const PlanBuffer& buffer, const Array& contents) {
  return !std::ranges::equal(buffer.initial.bytes(), contents.bytes());
}

void describe_buffers(const capture::LaunchPlan& launch, bool leaves_unset, KernelFile& file) {
  file.signature = launch.signature;
  for (std::size_t index = 0; index < file.plan.buffers.size(); ++index) {
    PlanBuffer& buffer = file.plan.buffers[index];
    const bool is_written = !launch.results.empty() && is_changed(buffer, launch.results[index]);
    if (is_written || buffer.is_output()) {
      // Expected values and structs have no default tolerance.
      const bool needs_bounds =
          buffer.is_output() || (!buffer.image && !file.declared_type(buffer));
      const ErrorBounds bounds = needs_bounds ? bounds_between_builds(buffer) : ErrorBounds();
      file.outputs[index] = {bounds.absolute, bounds.relative};
      if (!launch.paddings[index].empty()) file.paddings[index] = launch.paddings[index];
    }
    if (leaves_unset && buffer.starts_undefined) buffer.initial = {};
  }
}

void allow_differences(const sanitizer::Outline& outline, bool is_rounding, Contents own,
                       Contents unoptimised, KernelFile& file) {
  std::vector<PlanBuffer>& buffers = file.plan.buffers;
  for (const auto& [index, tolerance] : file.outputs) {
    if (!outline.depends_on_order || buffers[index].image || file.paddings.contains(index))
      continue;
    buffers[index].unordered = 1;
    for (Contents* each : {&own, &unoptimised})
      each->at(index) = sorted_records(each->at(index), 1);
  }
  const Differences found(file.plan, outline, own, unoptimised);
  for (std::size_t index = 0; index < buffers.size(); ++index) {
    PlanBuffer& buffer = buffers[index];
    const double error = found.largest_in(index, buffer.type);
    if (buffer.type == ScalarType::uint8 && !buffer.image && buffer.unordered == 0 &&
        (error == 0 || is_rounding) &&
        allow_low_digits(parameter_for(index, file.plan, outline), own[index], unoptimised[index],
                         file.paddings[index]))
      continue;
    if (error == 0) continue;
    if (std::isfinite(error) && (is_rounding || is_float(buffer.type))) {
      file.outputs[index] = {4 * error, default_bounds(buffer.type).relative};
      continue;
    }
    file.outputs.erase(index);
    buffer.use = PlanBuffer::Use::scratch;
    buffer.unordered = 0;
  }
}

void drop_fourth_lanes(KernelFile& file) {
  for (PlanBuffer& buffer : file.plan.buffers) {
    const auto declared = std::ranges::find(file.signature, buffer.name, &DeclaredArgument::name);
    if (file.declared_type(buffer) != buffer.type || declared->width != 3) continue;
    buffer.count = buffer.count / 4 * 3;
    buffer.unordered = 0;
    for (Array* values : {&buffer.initial, &buffer.expected.values}) {
      if (values->empty()) continue;
      *values = make_array(buffer.type, buffer.count, [&](std::size_t index) {
        return values->bits(index / 3 * 4 + index % 3);
      });
    }
  }
}

}  // namespace clproof::kernels
