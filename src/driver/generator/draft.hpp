#pragma once

#include "driver/generator/families.hpp"
#include "driver/generator/tree.hpp"

namespace clproof::driver::generator {

/// The state of a kernel while it is generated: its random choices, and what all its functions
/// share.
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
  /// It draws no number for a share of 0, so that a kernel without the feature stays as it is.
  bool chance_if_any(int share) { return share > 0 && chance(share); }
  /// An index, chosen in proportion to the weights.
  std::size_t weighted(std::span<const int> weights);

  std::string name(std::string_view prefix) {
    return std::string(prefix) + std::to_string(names_++);
  }
  /// A scalar or a vector.
  Type number_type();
  /// A scalar, a vector, a struct or a union.
  Type value_type();
  /// A value type, or an array.
  Type object_type();
  /// It favours the small, the extreme and the powers of two.
  Node literal(const Type& type);

  Random random;
  Mix mix;
  KernelTree tree;
  /// Number of statements that may still be added.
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
