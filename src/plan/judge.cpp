#include "plan/judge.hpp"

#include "plan/allowed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <limits>

namespace clproof {
namespace {

bool is_unwritten(const PlanBuffer& output, std::size_t index, std::uint64_t actual) {
  if (!output.initial.empty()) return actual == output.initial.bits(index);
  const Expected& all = output.expected;
  const Expected one{all.values.slice(index, 1), all.low.slice(index, 1), all.high.slice(index, 1),
                     all.alternatives.slice(index, 1)};
  return actual == poison_for(one, output.starts_as_nan).bits(0);
}

// The inputs in the same item and lane as a value.
std::string operands_of(const TestPlan& plan, const PlanBuffer& output, std::size_t index) {
  const std::size_t per_item = output.count / plan.items;
  std::string text;
  for (const PlanBuffer& input : plan.buffers) {
    if (input.initial.empty()) continue;
    const std::size_t own = input.count / plan.items;
    const std::uint64_t bits = input.initial.bits(index / per_item * own + index % per_item % own);
    text += fmt::format("{} {}, ", input.name, show(bits, input.type));
  }
  return text;
}

std::string describe_value(const TestPlan& plan, const PlanBuffer& output, std::size_t index,
                           std::uint64_t actual) {
  const Expected& expected = output.expected;
  std::string right = show(expected.values.bits(index), output.type);
  if (output.use == PlanBuffer::Use::input) {
    return fmt::format("the input {}[{}] was changed from {} to {}", output.name, index, right,
                       show(actual, output.type));
  }
  if (plan.items == 0 && output.initial.empty() && is_unwritten(output, index, actual)) {
    return fmt::format("{}[{}] was never written", output.name, index);
  }
  if (!expected.low.empty() && value_of(expected.low.bits(index), output.type) <
                                   value_of(expected.high.bits(index), output.type)) {
    right += fmt::format(", or from {} to {}",
                         static_cast<double>(value_of(expected.low.bits(index), output.type)),
                         static_cast<double>(value_of(expected.high.bits(index), output.type)));
  }
  const std::string got =
      show(actual, output.type) +
      (is_unwritten(output, index, actual) ? ", which it was before the launch" : "");
  if (plan.items == 0)
    return fmt::format("{}[{}] is {}, and should be {}", output.name, index, got, right);
  return fmt::format("{}lane {}: expected {}, actual {}; {} of work-item {} of {}",
                     operands_of(plan, output, index), index % output.layout.length, right, got,
                     output.name, index / (output.count / plan.items), plan.items);
}

// Whether a block of floats is within its ranges, by more of a margin than the worst so far. With a
// tolerance most values differ from the expected ones, and judging each would take a hundred times
// longer.
template <class T>
bool is_unremarkable(const Expected& expected, std::size_t first, std::span<const std::byte> actual,
                     double worst_ratio) {
  const auto values_of = [&](const Array& array) {
    return reinterpret_cast<const T*>(array.bytes().data()) + first;
  };
  const T* right = values_of(expected.values);
  const T* low = values_of(expected.low);
  const T* high = values_of(expected.high);
  const auto* got = reinterpret_cast<const T*>(actual.data());
  const auto share = static_cast<T>(std::min(worst_ratio, 1.0));
  int remarkable = 0;
  for (std::size_t index = 0; index < actual.size() / sizeof(T); ++index) {
    const T error = got[index] - right[index];
    remarkable |= static_cast<int>(!(got[index] >= low[index])) |
                  static_cast<int>(!(got[index] <= high[index])) |
                  static_cast<int>(error > share * (high[index] - right[index])) |
                  static_cast<int>(error < share * (low[index] - right[index]));
  }
  return remarkable == 0;
}

// Whether some bytes of an output need no closer look. `start` counts from the first guard's start.
bool can_pass_over(const PlanBuffer& output, const Image& image, std::size_t start,
                   std::span<const std::byte> actual, double worst_ratio) {
  const std::size_t element = start / size_of(output.type);
  const std::size_t before = image.guard_elements() + output.layout.offset;
  if (output.layout.length != output.layout.stride || element < before ||
      element - before + actual.size() / size_of(output.type) > output.count)
    return false;
  if (output.use == PlanBuffer::Use::scratch) return true;
  if (output.expected.low.empty()) return false;
  if (output.type == ScalarType::float32)
    return is_unremarkable<float>(output.expected, element - before, actual, worst_ratio);
  return output.type == ScalarType::float64 &&
         is_unremarkable<double>(output.expected, element - before, actual, worst_ratio);
}

void judge_element(const TestPlan& plan, std::size_t buffer, const Image& expected,
                   std::size_t element, std::uint64_t got, PlanResult& result) {
  using Kind = Image::Cell::Kind;
  const PlanBuffer& output = plan.buffers[buffer];
  const Image::Cell cell = expected.cell(element);
  if (cell.kind == Kind::slack) return;
  const bool stray = cell.kind == Kind::untouched;
  result.verdict.item = cell.index;
  const double ratio = stray ? std::numeric_limits<double>::infinity()
                             : error_ratio(output.expected, cell.index, got);
  result.verdict.add(ratio, [&] {
    result.location = {buffer, cell.index, "stray write"};
    const std::string note = plan.note.empty() ? "" : ", " + plan.note;
    if (stray) {
      return fmt::format(
          "a guard cell, {}[{}], was overwritten with {}, outside the buffer's values{}",
          output.name, static_cast<std::ptrdiff_t>(element - expected.guard_elements()),
          show(got, output.type), note);
    }
    result.location.symptom =
        is_unwritten(output, cell.index, got) ? "missing write" : "wrong value";
    if (output.use == PlanBuffer::Use::input) result.location.symptom = "changed input";
    return describe_value(plan, output, cell.index, got) + note;
  });
}

}  // namespace

PlanResult judge(const TestPlan& plan, std::size_t buffer, const Image& expected,
                 std::span<const std::byte> actual) {
  const PlanBuffer& output = plan.buffers[buffer];
  PlanResult result;
  const std::byte* wanted = expected.bytes().data();
  with_bits_type(output.type, [&]<class Bits>(Bits /*zero*/) {
    // Drivers often give another NaN than the host's, so that is worth a shortcut.
    const auto is_nan = [&](Bits bits) {
      return is_float(output.type) &&
             (bits & (std::numeric_limits<Bits>::max() >> 1U)) > infinity_of(output.type);
    };
    constexpr std::size_t block = 128;
    for (std::size_t start = 0; start < actual.size(); start += block) {
      const std::size_t end = std::min(start + block, actual.size());
      if (end - start == block && std::memcmp(wanted + start, &actual[start], block) == 0) continue;
      if (can_pass_over(output, expected, start, actual.subspan(start, end - start),
                        result.verdict.worst_ratio))
        continue;
      for (std::size_t at = start; at < end; at += sizeof(Bits)) {
        Bits right = 0;
        Bits got = 0;
        std::memcpy(&right, wanted + at, sizeof right);
        std::memcpy(&got, &actual[at], sizeof got);
        if (got != right && !(is_nan(got) && is_nan(right)))
          judge_element(plan, buffer, expected, at / sizeof got, got, result);
      }
    }
  });
  result.verdict.checked = std::max<std::uint64_t>(output.count, result.verdict.wrong);
  return result;
}

}  // namespace clproof
