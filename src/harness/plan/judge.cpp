#include "harness/plan/judge.hpp"

#include "harness/plan/allowed.hpp"
#include "harness/plan/ulp_scale.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>

namespace clproof {
namespace {

bool is_unwritten(const PlanBuffer& output, std::size_t index, std::uint64_t actual) {
  if (output.unordered != 0) return false;
  if (!output.initial.empty()) return actual == output.initial.bits(index);
  const Expected& all = output.expected;
  const Expected one{all.values.slice(index, 1), all.low.slice(index, 1), all.high.slice(index, 1),
                     all.alternatives.slice(index, 1)};
  return actual == poison_for(one, output.starts_as_nan).bits(0);
}

// The input in the same item and lane as a value.
std::uint64_t operand_of(const TestPlan& plan, const PlanBuffer& input, const PlanBuffer& output,
                         std::size_t index) {
  const std::size_t per_item = output.count / plan.items;
  const std::size_t own = input.count / plan.items;
  return input.initial.bits(index / per_item * own + index % per_item % own);
}

std::string operands_of(const TestPlan& plan, const PlanBuffer& output, std::size_t index) {
  std::string text;
  for (const PlanBuffer& input : plan.buffers) {
    if (input.initial.empty()) continue;
    text += fmt::format("{} {}, ", input.name,
                        show(operand_of(plan, input, output, index), input.type));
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
  if (output.unordered != 0) {
    return fmt::format("once sorted, {}[{}] is {}, and should be {}", output.name, index,
                       show(actual, output.type), right);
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
bool is_within_worst_ratio(const Expected& expected, std::size_t first,
                           std::span<const std::byte> actual, double worst_ratio) {
  const auto values_of = [&](const Array& array) {
    return reinterpret_cast<const T*>(array.bytes().data()) + first;
  };
  const T* right = values_of(expected.values);
  const T* low = values_of(expected.low);
  const T* high = values_of(expected.high);
  const auto* got = reinterpret_cast<const T*>(actual.data());
  const auto share = static_cast<T>(std::min(worst_ratio, 1.0));
  int exceeded = 0;
  for (std::size_t index = 0; index < actual.size() / sizeof(T); ++index) {
    const T error = got[index] - right[index];
    exceeded |= static_cast<int>(!(got[index] >= low[index])) |
                static_cast<int>(!(got[index] <= high[index])) |
                static_cast<int>(error > share * (high[index] - right[index])) |
                static_cast<int>(error < share * (low[index] - right[index]));
  }
  return exceeded == 0;
}

// Whether some bytes of an output need no closer look. `start` counts from the first guard's start.
bool is_block_fine(const PlanBuffer& output, const GuardedBuffer& guarded, std::size_t start,
                   std::span<const std::byte> actual, double worst_ratio) {
  const std::size_t element = start / size_of(output.type);
  const std::size_t before = guarded.guard_elements() + output.layout.offset;
  if (output.layout.length != output.layout.stride || element < before ||
      element - before + actual.size() / size_of(output.type) > output.count)
    return false;
  if (output.use == PlanBuffer::Use::scratch) return true;
  if (output.expected.low.empty()) return false;
  if (output.type == ScalarType::float32)
    return is_within_worst_ratio<float>(output.expected, element - before, actual, worst_ratio);
  return output.type == ScalarType::float64 &&
         is_within_worst_ratio<double>(output.expected, element - before, actual, worst_ratio);
}

Symptom symptom_of(const PlanBuffer& output, bool unwritten) {
  if (output.use == PlanBuffer::Use::input) return Symptom::changed_input;
  return unwritten ? Symptom::missing_write : Symptom::wrong_value;
}

/// Gathers the profile of one output's wrong values.
class WrongValues {
 public:
  WrongValues(const TestPlan& plan, const PlanBuffer& output) : plan_(plan), output_(output) {}

  void add_stray_write() { profile_.add(Symptom::stray_write); }

  void add(std::size_t index, std::uint64_t actual) {
    if (before_.empty()) {
      before_ = output_.initial.empty() ? poison_for(output_.expected, output_.starts_as_nan)
                                        : output_.initial;
    }
    all_unwritten_ &= actual == before_.bits(index);
    const std::uint64_t right = output_.expected.values.bits(index);
    add_number(Aspect::expected, right, output_.type);
    add_number(Aspect::actual, actual, output_.type);
    if (is_float(output_.type))
      profile_.aspects[Aspect::ulp].add(ulps_between(right, actual, output_.type));
    constexpr std::array operands{Aspect::x, Aspect::y, Aspect::z};
    std::size_t place = 0;
    for (const PlanBuffer& input : plan_.buffers) {
      if (plan_.items == 0 || input.initial.empty() || place == operands.size()) continue;
      add_number(operands.at(place++), operand_of(plan_, input, output_, index), input.type);
    }
  }

  FailureProfile finish() {
    profile_.add(Aspect::buffer, output_.name);
    if (before_.empty()) return profile_;
    // A wrong value may equal what was there before by chance, so one proves no missing write.
    profile_.add(symptom_of(output_, all_unwritten_));
    return profile_;
  }

 private:
  void add_number(Aspect aspect, std::uint64_t bits, ScalarType type) {
    profile_.aspects[aspect].add(static_cast<double>(value_of(bits, type)));
  }

  const TestPlan& plan_;
  const PlanBuffer& output_;
  FailureProfile profile_;
  /// What the output held before the launch. It is empty until a value is wrong.
  Array before_;
  bool all_unwritten_ = true;
};

void judge_element(const TestPlan& plan, std::size_t buffer, const GuardedBuffer& expected,
                   std::size_t element, std::uint64_t got, PlanResult& result, WrongValues& wrong) {
  using Kind = GuardedBuffer::Cell::Kind;
  const PlanBuffer& output = plan.buffers[buffer];
  const GuardedBuffer::Cell cell = expected.cell(element);
  if (cell.kind == Kind::slack) return;
  const bool stray = cell.kind == Kind::untouched;
  result.verdict.item = cell.index;
  const double ratio = stray ? std::numeric_limits<double>::infinity()
                             : error_ratio(output.expected, cell.index, got);
  if (ratio > 1) stray ? wrong.add_stray_write() : wrong.add(cell.index, got);
  result.verdict.add(ratio, [&] {
    result.location = {buffer, cell.index, Symptom::stray_write};
    const std::string note = plan.note.empty() ? "" : ", " + plan.note;
    if (stray) {
      return fmt::format(
          "a guard cell, {}[{}], was overwritten with {}, outside the buffer's values{}",
          output.name, static_cast<std::ptrdiff_t>(element - expected.guard_elements()),
          show(got, output.type), note);
    }
    result.location.symptom = symptom_of(output, is_unwritten(output, cell.index, got));
    return describe_value(plan, output, cell.index, got) + note;
  });
}

}  // namespace

PlanResult PlanResult::as_advisory(std::string_view recommendation) const {
  if (passed() || !can_go_on()) return *this;
  return {.verdict = {.checked = verdict.checked},
          .remark = fmt::format("{}: {}", recommendation, verdict.worst),
          .advisory = true};
}

PlanResult& PlanResult::operator+=(const PlanResult& other) {
  if (passed()) {
    if (other.verdict.worst_ratio > verdict.worst_ratio) location = other.location;
    verdict += other.verdict;
    failed_plan = other.failed_plan;
  }
  keep_worse(accuracy, other.accuracy);
  profile += other.profile;
  total_checked += other.total_checked;
  total_wrong += other.total_wrong;
  if (other.advisory) remark = other.remark;
  advisory |= other.advisory;
  return *this;
}

PlanResult judge(const TestPlan& plan, std::size_t buffer, const GuardedBuffer& expected,
                 std::span<const std::byte> actual) {
  const PlanBuffer& output = plan.buffers[buffer];
  PlanResult result;
  WrongValues wrong(plan, output);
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
      if (is_block_fine(output, expected, start, actual.subspan(start, end - start),
                        result.verdict.worst_ratio))
        continue;
      for (std::size_t at = start; at < end; at += sizeof(Bits)) {
        Bits right = 0;
        Bits got = 0;
        std::memcpy(&right, wanted + at, sizeof right);
        std::memcpy(&got, &actual[at], sizeof got);
        if (got != right && !(is_nan(got) && is_nan(right)))
          judge_element(plan, buffer, expected, at / sizeof got, got, result, wrong);
      }
    }
  });
  result.verdict.checked = std::max<std::uint64_t>(output.count, result.verdict.wrong);
  result.total_checked = result.verdict.checked;
  result.total_wrong = result.verdict.wrong;
  if (!result.passed()) result.profile = wrong.finish();
  return result;
}

}  // namespace clproof
