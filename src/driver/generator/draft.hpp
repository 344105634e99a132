#pragma once

#include "driver/generator/families.hpp"
#include "driver/generator/tree.hpp"

#include <string>
#include <vector>

namespace clproof::driver::generator {

/// A kernel in the making: its random choices, and what all its functions share.
class Draft {
 public:
  /// A function that later calls may use too.
  struct Function {
    Node node;
    bool is_pure = false;
    /// How many loops enclosed its first call. A call within more could take too long.
    int loops = 0;
  };

  Draft(const Family& family, Random source);

  bool chance(int percent) { return random.between(0, 99) < percent; }
  template <class List>
  const auto& pick(const List& list) {
    return list[random.below(std::size(list))];
  }
  /// The index of one, by their weights.
  std::size_t weighted(const std::vector<int>& weights);

  std::string name(std::string_view prefix) {
    return std::string(prefix) + std::to_string(names_++);
  }
  /// A scalar or a vector.
  Type integer_type();
  /// Any that can be assigned.
  Type value_type();
  /// One of those, or an array.
  Type object_type();
  /// It favours the small, the extreme and the powers of two.
  Node literal(const Type& type);

  Random random;
  Mix mix;
  KernelTree tree;
  /// Statements that may still be added.
  int budget;
  int functions_left = 4;
  std::vector<Function> functions;

 private:
  ScalarType scalar_type();
  Type new_struct();
  Type new_union();

  std::vector<Type> records_;
  std::size_t names_ = 0;
};

}  // namespace clproof::driver::generator
