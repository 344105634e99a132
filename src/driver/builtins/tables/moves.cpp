#include "driver/builtins/tables/moves.hpp"

namespace clproof::driver::builtins {
namespace {

constexpr std::size_t moved_values = 20'000;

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

void set_move(Call& call, Move move) {
  call.set_sample([inputs = call.inputs, output = call.outputs.at(0), move = std::move(move)](
                      const Rules& /*rules*/, Random& random) {
    const std::size_t items = moved_values / output.width;
    Sample sample;
    std::vector<std::vector<Bits>> elements;
    for (const Parameter& input : inputs) {
      const std::vector<Bits>& own = elements.emplace_back(random_elements(input, items, random));
      sample.inputs.push_back(
          make_array(input.type, own.size(), [&](std::size_t index) { return own[index]; }));
    }
    std::vector<std::span<const Bits>> item(inputs.size());
    sample.outputs.push_back(
        {{make_array(output.type, items * output.values(), [&](std::size_t index) {
          for (std::size_t input = 0; input < inputs.size() && index % output.values() == 0;
               ++input) {
            const std::size_t each = inputs[input].values();
            item[input] = std::span(elements[input]).subspan(index / output.values() * each, each);
          }
          return move(item, index % output.values());
        })}});
    return sample;
  });
}

}  // namespace clproof::driver::builtins
