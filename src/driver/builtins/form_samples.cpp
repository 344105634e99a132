#include "driver/builtins/form.hpp"

#include "core/base/integers.hpp"

#include <cmath>
#include <stdexcept>

namespace clproof::driver::builtins {
namespace {

// A multiple of every width.
constexpr std::size_t run_length = 48;
constexpr std::size_t random_inputs = 20'000;
constexpr std::size_t max_draws = 50 * random_inputs;
constexpr std::size_t zero_sign_inputs = 64 * run_length;

using Order = std::vector<std::size_t>;

class SampleBuilder {
 public:
  SampleBuilder(const Form& form, const Rules& rules, Random& random)
      : form_(form),
        rules_(rules),
        random_(random),
        maker_(form.operands, form.results[0], form.periodic, random) {
    for (const Operands& operands : maker_.edge_cases()) add(operands);
  }

  std::vector<Sample> build() {
    if (!maker_.is_exhaustive()) {
      add_thresholds();
      add_random();
    }
    if (inputs_.empty()) throw std::logic_error("no input is in the function's domain");
    // In order, a vector's lanes are alike and take a library's fast paths. Shuffled, they differ.
    const std::size_t count = inputs_.size();
    Order order(2 * round_up(count, run_length));
    for (std::size_t index = 0; index < order.size(); ++index)
      order[index] = index % (order.size() / 2) % count;
    random_.shuffle(std::span(order).last(order.size() / 2));
    share_scalars(order);
    std::vector<Sample> samples{sample_of(order)};
    if (form_.signed_zeros) samples.push_back(zero_signs());
    return samples;
  }

  Sample build_from_edge_cases() {
    if (inputs_.empty()) throw std::logic_error("no edge case is in the function's domain");
    Order order(round_up(inputs_.size(), run_length));
    for (std::size_t index = 0; index < order.size(); ++index)
      order[index] = index % inputs_.size();
    return sample_of(order);
  }

 private:
  bool add(const Operands& operands) {
    const std::optional<std::array<Allowed, 2>> allowed = allowed_for(form_, operands, rules_);
    if (!allowed) return false;
    inputs_.push_back(operands);
    for (std::size_t result = 0; result < form_.results.size(); ++result)
      allowed_[result].push_back((*allowed)[result]);
    return true;
  }

  void add_random() {
    const std::size_t wanted = inputs_.size() + random_inputs;
    inputs_.reserve(wanted);
    for (std::size_t result = 0; result < form_.results.size(); ++result)
      allowed_[result].reserve(wanted);
    for (std::size_t draw = 0; draw < max_draws && inputs_.size() < wanted; ++draw) {
      if (draw % run_length == 0) maker_.change_style();
      add(maker_.draw());
    }
  }

  // Whether the result is undefined, NaN, zero, subnormal, normal or infinite, and its sign.
  int class_of(const Operands& operands, bool with_sign) const {
    const std::optional<Form::Answers> answers = form_.reference(operands, rules_);
    if (!answers) return -1;
    const Value result = rounded_to((*answers)[0].exact, form_.results[0]);
    if (result.is_nan()) return 0;
    const int size = result.is_subnormal() ? FP_SUBNORMAL : std::fpclassify(result.real());
    return 1 + 2 * size + (with_sign && result.is_negative() ? 1 : 0);
  }

  // Finds the function's zeros and poles, and where it overflows, underflows or ends, by bisection.
  void add_thresholds() {
    if (!is_float(form_.results[0])) return;
    for (std::size_t place = 0; place < form_.operands.size(); ++place) {
      if (!is_float(form_.operands[place].type) || form_.operands[place].constant) continue;
      for (std::size_t partner = 0; partner < (form_.operands.size() == 1 ? 1 : 3); ++partner) {
        maker_.change_style();
        add_thresholds(maker_.draw(), place);
      }
    }
  }

  void add_thresholds(Operands operands, std::size_t place) {
    constexpr int steps = 64;
    const ScalarType type = operands[place].type;
    const auto with = [&](Int ordinal) {
      operands[place].bits = from_ordinal(ordinal, type);
      return operands;
    };
    const auto ordinal_of = [&](Real value) { return rounded_to(value, type).ordinal(); };
    std::vector<Int> grid;
    for (int step = -steps; step <= steps; ++step)
      grid.insert(grid.end(),
                  {Int{infinity_of(type)} * step / steps, ordinal_of((step + 0.5L) / 8)});
    std::sort(grid.begin(), grid.end());
    for (std::size_t point = 1; point < grid.size(); ++point) {
      Int low = grid[point - 1];
      Int high = grid[point];
      // Far out, a periodic function changes sign between any two points.
      const bool with_sign = low > ordinal_of(-9) && high < ordinal_of(9);
      const int first = class_of(with(low), with_sign);
      if (first == class_of(with(high), with_sign)) continue;
      while (high - low > 1) {
        const Int middle = low + (high - low) / 2;
        (class_of(with(middle), with_sign) == first ? low : high) = middle;
      }
      for (Int near = low - 3; near <= high + 3; ++near) add(with(near));
      // There may be more before the next point: subnormal results lie between normal ones and
      // zero.
      if (high < grid[point]) grid[--point] = high;
    }
  }

  // Gives each run the scalar operands of its first input.
  void share_scalars(Order& order) {
    if (std::none_of(form_.operands.begin(), form_.operands.end(),
                     std::mem_fn(&Operand::broadcast)))
      return;
    for (std::size_t index = 0; index < order.size(); ++index) {
      const std::size_t first_of_run = order[index / run_length * run_length];
      Operands operands = inputs_[order[index]];
      for (std::size_t place = 0; place < form_.operands.size(); ++place) {
        if (form_.operands[place].broadcast) operands[place] = inputs_[first_of_run][place];
      }
      order[index] = add(operands) ? inputs_.size() - 1 : first_of_run;
    }
  }

  Sample sample_of(const Order& order) const {
    Sample sample;
    for (std::size_t place = 0; place < form_.operands.size(); ++place) {
      if (form_.operands[place].constant) continue;
      sample.inputs.push_back(
          make_array(form_.operands[place].type, order.size(),
                     [&](std::size_t index) { return inputs_[order[index]][place].bits; }));
    }
    for (std::size_t result = 0; result < form_.results.size(); ++result)
      sample.outputs.push_back(output_of(form_.results[result], allowed_[result], order));
    return sample;
  }

  // The inputs whose results are zeros of a prescribed sign, first by themselves and then among
  // others.
  Sample zero_signs() {
    Order zeros;
    for (std::size_t index = 0; index < inputs_.size(); ++index) {
      if (allowed_[0][index].signed_zero ||
          (!allowed_[1].empty() && allowed_[1][index].signed_zero))
        zeros.push_back(index);
    }
    if (zeros.empty()) throw std::logic_error("no result is a zero with a prescribed sign");
    Order order(round_up(zeros.size(), run_length) + zero_sign_inputs);
    for (std::size_t index = 0; index < order.size(); ++index) {
      if (index < zeros.size()) {
        order[index] = zeros[index];
      } else {
        order[index] = random_.below(2) == 0 ? zeros[random_.below(zeros.size())]
                                             : random_.below(inputs_.size());
      }
    }
    share_scalars(order);
    for (std::size_t result = 0; result < form_.results.size(); ++result) {
      const Allowed anything = Allowed::anything(form_.results[result]);
      // A range that holds zero would allow both signs, so it is made empty with NaNs.
      const Bits nan = anything.alternative;
      for (Allowed& each : allowed_[result])
        each = each.signed_zero ? Allowed{each.value, nan, nan, each.value} : anything;
    }
    Sample sample = sample_of(order);
    for (Output& output : sample.outputs) output.scales.clear();
    return sample;
  }

  const Form& form_;
  const Rules& rules_;
  Random& random_;
  InputGenerator maker_;
  std::vector<Operands> inputs_;
  std::array<std::vector<Allowed>, 2> allowed_;
};

}  // namespace

std::vector<Sample> samples_of(const Form& form, const Rules& rules, Random& random) {
  std::vector<Sample> samples = SampleBuilder(form, rules, random).build();
  if (!form.recommended) return samples;
  Form advised = form;
  advised.reference = form.recommended;
  samples.push_back(SampleBuilder(advised, rules, random).build_from_edge_cases());
  return samples;
}

}  // namespace clproof::driver::builtins
