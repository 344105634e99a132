#include "kernels/worker/vacuous.hpp"

#include "harness/plan/allowed.hpp"
#include "kernels/worker/bounds.hpp"

#include <cmath>

namespace clproof::kernels {
namespace {

template <class Test>
bool any_index(const BoundBuffer& bound, const Test& test) {
  for (std::size_t index = 0; index < bound.buffer.count; ++index) {
    if (test(index)) return true;
  }
  return false;
}

bool has_number(const BoundBuffer& bound) {
  return any_index(
      bound, [&](std::size_t index) { return std::isfinite(value_at(bound.reference, index)); });
}

bool hides_values_in_tolerance(const BoundBuffer& bound) {
  const Expected& expected = bound.buffer.expected;
  const auto is_nonzero = [&](std::size_t index) {
    const long double value = value_at(expected.values, index);
    return std::isfinite(value) && value != 0;
  };
  const auto refuses_zero = [&](std::size_t index) {
    return is_nonzero(index) && !AllowedBits(expected, index).contains(0);
  };
  return !any_index(bound, refuses_zero) && any_index(bound, is_nonzero);
}

bool allows_every_value(const BoundBuffer& bound) {
  const Expected& expected = bound.buffer.expected;
  return !expected.low.empty() && !any_index(bound, [&](std::size_t index) {
    return value_at(expected.low, index) != lowest_of(bound.buffer.type) ||
           value_at(expected.high, index) != highest_of(bound.buffer.type);
  });
}

bool must_change(const BoundBuffer& bound) {
  const PlanBuffer& buffer = bound.buffer;
  if (buffer.initial.empty()) return true;
  const Array initial =
      buffer.unordered == 0 ? buffer.initial : sorted_records(buffer.initial, buffer.unordered);
  return any_index(bound, [&](std::size_t index) {
    return !AllowedBits(buffer.expected, index).contains(initial.bits(index));
  });
}

}  // namespace

void refuse_vacuous_check(const KeyLocation& location, const std::string& why) {
  throw UnusableKernel(location.prefix() + "this check cannot fail, because " + why);
}

void require_check_can_fail(const KernelDescription& description, const BoundBuffers& buffers) {
  bool needs_work = false;
  for (const auto& bound : buffers) {
    if (bound->buffer.use != PlanBuffer::Use::result) continue;
    const ArgumentDescription& entry = description.arguments.at(bound->buffer.name);
    // NaNs that the user listed are meant.
    const bool is_listed = entry.expect && entry.expect->file.empty();
    if (!is_listed && !has_number(*bound)) {
      refuse_vacuous_check(entry.location,
                           "its reference holds only NaNs and infinities; give inputs that the "
                           "kernel can work on, or write expect = nan if that is meant");
    }
    if (allows_every_value(*bound)) {
      refuse_vacuous_check(
          entry.location,
          fmt::format(
              "{} allows every value of its type; give a tighter tolerance, or scratch = true",
              text_of(bound->bounds)));
    }
    if (entry.bounds && hides_values_in_tolerance(*bound)) {
      refuse_vacuous_check(
          entry.location,
          fmt::format("with {}, zeros would pass for all of its expected values; give "
                      "a tighter tolerance, or write expect = 0 if that is meant",
                      text_of(bound->bounds)));
    }
    needs_work = needs_work || must_change(*bound);
  }
  if (!needs_work) {
    refuse_vacuous_check(description.arguments_location,
                         "the outputs already hold the expected values, so a kernel that does "
                         "nothing would pass; give inputs that it must change");
  }
}

void UndeclaredScratch::observe(const BoundBuffers& buffers, const TestPlan& plan,
                                Execution& execution) {
  for (std::size_t buffer = 0; buffer < buffers.size(); ++buffer) {
    if (!buffers[buffer]->is_undeclared_scratch) continue;
    const Array values = execution.read_values(buffer);
    const auto is_changed = [filler = std::byte(plan.buffers[buffer].filler.value_or(0))](
                                std::byte each) { return each != filler; };
    // A struct's padding is never written, so any write will do for a buffer of structs.
    const std::size_t count = buffers[buffer]->holds_structs ? 1 : values.size();
    const std::size_t length = values.bytes().size() / count;
    std::vector<bool>& written = written_.try_emplace(buffer, count).first->second;
    for (std::size_t index = 0; index < count; ++index) {
      const std::span<const std::byte> bytes = values.bytes().subspan(index * length, length);
      if (std::any_of(bytes.begin(), bytes.end(), is_changed)) written[index] = true;
    }
  }
}

std::optional<PlanResult> UndeclaredScratch::failure(const TestPlan& plan) const {
  for (const auto& [buffer, written] : written_) {
    const std::size_t index = std::find(written.begin(), written.end(), false) - written.begin();
    if (index == written.size()) continue;
    const std::string text =
        fmt::format("{}[{}] was never written; if it is not an output, give it scratch = true",
                    plan.buffers[buffer].name, index);
    return PlanResult{.verdict = Verdict::of(false, text),
                      .location = {buffer, index, Symptom::missing_write}};
  }
  return std::nullopt;
}

}  // namespace clproof::kernels
