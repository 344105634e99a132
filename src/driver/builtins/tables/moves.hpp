#pragma once

#include "driver/builtins/call.hpp"

#include <functional>
#include <span>

namespace clproof::driver::builtins {

/// The bits that one work-item has of each input.
using ItemInputs = std::span<const std::span<const Bits>>;
/// The bits of one of a work-item's results.
using BitwiseReference = std::function<Bits(ItemInputs inputs, std::size_t index)>;

/// Gives a call with one output random bits as its inputs, and exact results from `reference`.
/// A call whose inputs are signed integers gets some items with one sign in almost every lane.
void set_bitwise_reference(Call& call, BitwiseReference reference);

}  // namespace clproof::driver::builtins
