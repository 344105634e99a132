#include "driver/builtins/call.hpp"

namespace clproof::driver::builtins {
namespace {

constexpr std::size_t values_per_sample = 20'000;

std::vector<Bits> random_elements(const Parameter& parameter, std::size_t items, Random& random) {
  std::vector<Bits> elements(items * parameter.values());
  for (Bits& bits : elements) bits = random.bits(parameter.type);
  for (std::size_t item = 0; item < items / 2 && is_signed_integer(parameter.type); ++item) {
    const Bits sign = sign_bit(parameter.type);
    const std::size_t odd_lane = random.below(2 * parameter.values());
    for (std::size_t lane = 0; lane < parameter.values(); ++lane) {
      Bits& bits = elements[item * parameter.values() + lane];
      bits = (item % 2 == 0) == (lane == odd_lane) ? bits | sign : bits & ~sign;
    }
  }
  return elements;
}

}  // namespace

Call with_bitwise_reference(Call call, BitwiseReference reference) {
  call.info.batch = call.info.name;
  call.make_samples = [inputs = call.inputs, output = call.outputs.at(0),
                       reference = std::move(reference)](const Rules& /*rules*/, Random& random) {
    const std::size_t items = values_per_sample / output.width;
    Sample sample;
    std::vector<std::vector<Bits>> elements;
    for (const Parameter& input : inputs) {
      elements.push_back(random_elements(input, items, random));
      sample.inputs.push_back(array_of(elements.back(), input.type));
    }
    std::vector<std::span<const Bits>> operands(inputs.size());
    std::vector<Bits> results;
    for (std::size_t item = 0; item < items; ++item) {
      for (std::size_t input = 0; input < inputs.size(); ++input) {
        const std::size_t each = inputs[input].values();
        operands[input] = std::span(elements[input]).subspan(item * each, each);
      }
      for (std::size_t index = 0; index < output.values(); ++index)
        results.push_back(reference(operands, index));
    }
    sample.outputs.push_back({{array_of(results, output.type)}});
    return std::vector{sample};
  };
  return call;
}

}  // namespace clproof::driver::builtins
