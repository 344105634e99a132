#pragma once

#include "driver/generator/expressions.hpp"

namespace clproof::driver::generator {

/// Where a statement stands, and so what it may do.
struct Flow {
  /// The flow under a condition that only some work-items may meet. They must not leave a loop or a
  /// function that the others go on in, if a barrier could follow.
  Flow diverging() const { return is_uniform ? Flow{.loops = loops, .depth = depth} : *this; }

  /// Whether all a group's work-items get here together.
  bool is_uniform = false;
  bool may_break = false;
  bool may_continue = false;
  bool may_return = false;
  /// Number of enclosing loops, including the callers'.
  int loops = 0;
  int depth = 0;
};

/// Writes one function's statements. They are defined for all values, and never race.
class Writer {
 public:
  Writer(Draft& draft, Type result, bool is_pure);
  Writer(const Writer&) = delete;

  Node write_kernel_body();

 private:
  /// Shared memory with an element for each work-item of the group.
  struct SharedArray {
    Node array;
    Space space = Space::in_local;
  };
  /// Integers that only atomic functions of one kind may touch for now.
  struct Counters {
    Node array;
    Space space = Space::in_global;
    std::string_view commutes_with;
  };

  // statements.cpp
  Nodes statements(int count, Flow flow);
  Nodes nested(const Flow& flow) { return statements(draft_.random.between(1, 3), flow); }
  void add_statement(Nodes& to, const Flow& flow);
  Node declaration(const Type& type, bool uniform = false);
  Place number_target();
  Node assignment(const Flow& flow);
  Node update(const Node& state);
  /// Mixes a number into some variable.
  Node accumulation(const Node& value);
  Node pointer_statement();
  Node if_statement(const Flow& flow);
  Nodes loop(Flow flow);
  Node trip_count(bool uniform);
  Node switch_statement(Flow flow);
  Node jump(const Flow& flow);

  // cooperation.cpp
  Nodes exchange(const Flow& flow);
  Node distinct_value(const Type& type);
  Nodes carry(const Flow& flow);
  Nodes untaken_exit(const Flow& flow);
  Nodes sub_group_statement();
  Node tree_reduction(const SharedArray& shared);
  Nodes atomic_phase(const SharedArray& shared, const Flow& flow);
  Node atomic(const Counters& counters);
  Node barrier_for(const SharedArray& shared);

  // functions.cpp
  Node procedure_call(const Flow& flow);
  /// A function that gives a struct or union takes one first, which is `state` if that is given.
  std::optional<Node> call(const Type& result, bool is_pure, const Flow& flow,
                           const std::optional<Node>& state = {});
  std::optional<Node> call_again(const Node& function, Nodes arguments);
  Node write_function(const Nodes& arguments, Flow flow);
  /// The statements that give the function's result.
  Nodes return_statements();

  // kernel.cpp
  Nodes id_declarations();
  Nodes shared_memory();
  static Node local_index();
  Node small_input();
  /// The size of a group or of the launch, read from memory.
  static Node launch_size(bool of_group);
  static Node output(std::size_t slot, const Node& value);

  std::vector<Place>& variables() { return expressions_.variables; }
  std::size_t group_size() const;

  Draft& draft_;
  Expressions expressions_;
  Type result_;
  /// The variable that the function usually returns.
  Node own_result_;
  bool is_pure_;
  bool is_kernel_ = false;
  /// The flow of the statement that is being written.
  Flow flow_;
  /// The next statement may use any of these.
  std::vector<SharedArray> shared_arrays_;
  std::vector<Counters> counters_;
};

}  // namespace clproof::driver::generator
