#pragma once

#include "driver/generator/expressions.hpp"

#include <optional>
#include <vector>

namespace clproof::driver::generator {

/// Where a statement stands, and so what it may do.
struct Flow {
  /// Under a condition that only some work-items may meet. They must not leave a loop or a function
  /// that the others go on in, if a barrier could follow.
  Flow diverging() const { return is_uniform ? Flow{.loops = loops, .depth = depth} : *this; }

  /// Whether all a group's work-items get here together.
  bool is_uniform = false;
  bool may_break = false;
  bool may_continue = false;
  bool may_return = false;
  /// That enclose it, its callers' too.
  int loops = 0;
  int depth = 0;
};

/// Writes one function's statements. They are defined for all values, and never race.
class Writer {
 public:
  /// The whole kernel, with its constants and functions, as the root of the draft's tree.
  static void write_kernel(Draft& draft);

 private:
  /// Shared memory with an element for each work-item of the group.
  struct Board {
    Node array;
    Space space = Space::in_local;
  };
  /// Integers that only atomic functions of one kind may touch for now.
  struct Counters {
    Node array;
    Space space = Space::in_global;
    std::string_view commutes_with;
  };

  Writer(Draft& draft, Type result, bool is_pure);

  // statements.cpp
  Nodes statements(int count, Flow flow);
  Nodes nested(const Flow& flow) { return statements(draft_.random.between(1, 3), flow); }
  void add_statement(Nodes& to, const Flow& flow);
  Node declaration(const Type& type, bool uniform = false);
  Place integer_target();
  Node assignment(const Flow& flow);
  Node update(const Node& state);
  /// It mixes an integer into some variable.
  Node accumulation(const Node& value);
  Node pointer_statement();
  Node if_statement(const Flow& flow);
  Nodes loop(Flow flow);
  Node trip_count(bool uniform);
  Node switch_statement(Flow flow);
  Node jump(const Flow& flow);

  // cooperation.cpp
  Nodes exchange(const Flow& flow);
  Node own_value(const Type& type);
  Node tree_reduction(const Board& board);
  Nodes atomic_phase(const Board& board, const Flow& flow);
  Node atomic(const Counters& counters);
  Node barrier_for(const Board& board);

  // functions.cpp
  Node procedure_call(const Flow& flow);
  /// A function that gives a struct or union takes one first, which is `state` if that is given.
  std::optional<Node> call(const Type& result, bool is_pure, const Flow& flow,
                           const std::optional<Node>& state = {});
  std::optional<Node> call_again(const Node& function, Nodes arguments);
  Node write_function(const Nodes& arguments, Flow flow);
  /// The statements that give the function's result.
  Nodes leaving();

  // kernel.cpp
  Node write_body();
  Nodes identifiers();
  Nodes shared_memory();
  static Node local_index();
  Node small_input();
  static Node output(std::size_t slot, const Node& value);

  std::vector<Place>& variables() { return values_.places.variables; }
  std::size_t group_size() const;

  Draft& draft_;
  Expressions values_;
  Type result_;
  /// The variable that it usually returns.
  Node own_result_;
  bool is_pure_;
  bool is_kernel_ = false;
  /// Of the statement that is being written.
  Flow flow_;
  /// The next statement may use any of these.
  std::vector<Board> boards_;
  std::vector<Counters> counters_;
};

}  // namespace clproof::driver::generator
