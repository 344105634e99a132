#include "harness/plan/guarded_buffer.hpp"

#include "harness/plan/allowed.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace clproof {

GuardedBuffer::GuardedBuffer(const PlanBuffer& buffer, std::size_t guard_bytes)
    : buffer_(buffer),
      guard_(guard_bytes / size_of(buffer.type)),
      bytes_(buffer.bytes() + 2 * guard_bytes, filler()) {
  if (!buffer.initial.empty()) {
    scatter(buffer.initial);
  } else if (!buffer.expected.values.empty() && buffer.unordered == 0) {
    // In any order, one value's poison could pass for another value.
    scatter(poison_for(buffer.expected, buffer.starts_as_nan));
  }
}

void GuardedBuffer::scatter(const Array& values) {
  const Layout& layout = buffer_.layout;
  if (values.size() != buffer_.count || values.size() % layout.length != 0 ||
      layout.length > layout.stride) {
    throw std::logic_error("the values of the buffer " + buffer_.name + " do not fit its layout");
  }
  const std::size_t element = size_of(buffer_.type);
  std::byte* to = bytes_.data() + (guard_ + layout.offset) * element;
  const std::byte* from = values.bytes().data();
  const std::size_t step = layout.stride * element;
  const std::size_t run = layout.length * element;
  const std::size_t runs = values.size() / layout.length;
  const auto copy = [=](auto bytes) {
    for (std::size_t index = 0; index < runs; ++index)
      std::memcpy(to + index * step, from + index * bytes, bytes);
  };
  if (step == run) {
    std::memcpy(to, from, run * runs);
    return;
  }
  // Calling memcpy for a few bytes would take longer than the kernels do.
  if (run == 2) return copy(std::integral_constant<std::size_t, 2>());
  if (run == 4) return copy(std::integral_constant<std::size_t, 4>());
  if (run == 6) return copy(std::integral_constant<std::size_t, 6>());
  if (run == 8) return copy(std::integral_constant<std::size_t, 8>());
  if (run == 16) return copy(std::integral_constant<std::size_t, 16>());
  if (run == 32) return copy(std::integral_constant<std::size_t, 32>());
  copy(run);
}

GuardedBuffer::Cell GuardedBuffer::cell(std::size_t element) const {
  const Layout& layout = buffer_.layout;
  if (element < guard_ + layout.offset) return {Cell::Kind::untouched, 0};
  const std::size_t run = (element - guard_ - layout.offset) / layout.stride;
  const std::size_t lane = (element - guard_ - layout.offset) % layout.stride;
  const std::size_t index = run * layout.length + std::min(lane, layout.length - 1);
  if (index >= buffer_.count) return {Cell::Kind::untouched, buffer_.count - 1};
  if (buffer_.use == PlanBuffer::Use::scratch) return {Cell::Kind::slack, index};
  if (lane < layout.length) return {Cell::Kind::value, index};
  return {lane < layout.length + layout.slack ? Cell::Kind::slack : Cell::Kind::untouched, index};
}

std::size_t guard_bytes(const TestPlan& plan, const PlanBuffer& buffer, std::size_t alignment) {
  if (!plan.calls.empty()) return host_guard_bytes;
  if (!plan.guarded || !buffer.is_output() || buffer.image) return 0;
  constexpr std::size_t largest_vector = 16 * sizeof(double);
  return std::max({largest_vector, buffer.min_guard_bytes, alignment});
}

}  // namespace clproof
