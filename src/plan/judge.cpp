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
  return actual == poison_for(one).bits(0);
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
  if (!expected.low.empty() && expected.low.bits(index) != expected.high.bits(index)) {
    right += fmt::format(", or from {} to {}",
                         static_cast<double>(value_of(expected.low.bits(index), output.type)),
                         static_cast<double>(value_of(expected.high.bits(index), output.type)));
  }
  const std::string got = show(actual, output.type) +
                          (is_unwritten(output, index, actual) ? ", which is the pre-fill" : "");
  if (plan.items == 0)
    return fmt::format("{}[{}] is {}, and should be {}", output.name, index, got, right);
  return fmt::format("{}lane {}: expected {}, actual {}; {} of work-item {} of {}",
                     operands_of(plan, output, index), index % output.layout.length, right, got,
                     output.name, index / (output.count / plan.items), plan.items);
}

}  // namespace

PlanResult judge(const TestPlan& plan, std::size_t buffer, const Image& expected,
                 std::span<const std::byte> actual) {
  using Kind = Image::Cell::Kind;
  const PlanBuffer& output = plan.buffers[buffer];
  PlanResult result;
  const auto judge_element = [&](std::size_t element, std::uint64_t got) {
    const Image::Cell cell = expected.cell(element);
    if (cell.kind == Kind::slack) return;
    const bool stray = cell.kind == Kind::untouched;
    result.verdict.item = cell.index;
    result.verdict.add(
        stray ? std::numeric_limits<double>::infinity()
              : error_ratio(output.expected, cell.index, got),
        [&] {
          result.location = {buffer, cell.index, "stray write"};
          const std::string note = plan.note.empty() ? "" : ", " + plan.note;
          if (stray) {
            return fmt::format("a guard cell, {}[{}], was overwritten with {}{}", output.name,
                               static_cast<std::ptrdiff_t>(element - expected.guard_elements()),
                               show(got, output.type), note);
          }
          result.location.symptom =
              is_unwritten(output, cell.index, got) ? "missing write" : "wrong value";
          return describe_value(plan, output, cell.index, got) + note;
        });
  };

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
      for (std::size_t at = start; at < end; at += sizeof(Bits)) {
        Bits right = 0;
        Bits got = 0;
        std::memcpy(&right, wanted + at, sizeof right);
        std::memcpy(&got, &actual[at], sizeof got);
        if (got != right && !(is_nan(got) && is_nan(right))) judge_element(at / sizeof got, got);
      }
    }
  });
  result.verdict.checked = std::max<std::uint64_t>(output.count, result.verdict.wrong);
  return result;
}

}  // namespace clproof
