#pragma once

#include "core/base/lists.hpp"
#include "kernels/sanitizer/rewriting/program_facts.hpp"

#include <functional>

namespace clproof::kernels::sanitizer {

/// Rewrites a kernel, and the functions that it calls, to call the checks in `runtime`.
///
/// Expressions become GNU statement expressions, so that each operand is evaluated once. A pointer
/// travels with the object that it came from. In the reporting build a value also has a taint,
/// which says whether it is uninitialised. The fast build only notes that some such value was read.
class Rewriter {
 public:
  Rewriter(const Preprocessed& source, const Syntax& syntax, bool reports);

  /// Call it once. `shared` maps an argument's index to that of an earlier one with the same
  /// buffer. Throws Obstacle for code that cannot be instrumented.
  Instrumented rewrite(const std::string& kernel_name, const SharedBuffers& shared);

 private:
  using Text = const std::string&;

  /// An expression of the rewritten program.
  struct Value {
    std::string text;
    /// For a pointer: its object, which is valid once `text` has been evaluated, and its set.
    std::string object;
    std::size_t aliases = 0;
    /// Only a value that is held in a temporary has its own.
    std::string taint = "0";
  };

  struct Variable {
    /// A number, vector or pointer whose address is never taken is in a `register`.
    enum class Storage { unchecked, in_register, in_memory };

    const Node* declaration = nullptr;
    Storage storage = Storage::unchecked;
    bool starts_undefined = false;
    std::size_t id = 0;
    /// The variables that go with it. Each is empty if it needs none.
    std::string taint;
    std::string shadow;
    /// The object that it is, if it is in memory, and otherwise the one that it points to.
    std::string object;
    std::size_t aliases = 0;
  };

  /// Some bytes of memory, at an offset from a pointer.
  struct Place {
    struct Index {
      const Node* subscript;
      std::string value;
    };

    Value pointer;
    unsigned space = clp_private;
    bool is_volatile = false;
    /// The alignment that the pointer must have, and the one that the place then has.
    std::size_t required_alignment = 1;
    std::size_t alignment = 1;
    std::string offset = "0";
    /// Whether the pointer is to the start of a variable, which only the `indices` could leave.
    bool is_inside = false;
    std::vector<Index> indices;
  };

  /// What can be assigned to: a variable in a register or else a place, or some lanes of either.
  struct Target {
    /// The whole variable or place, and its type.
    const Node* node = nullptr;
    const Type* type = nullptr;
    const Variable* variable = nullptr;
    Place place;
    std::optional<Swizzle> swizzle;
    /// The swizzle as it was written.
    std::string suffix;
  };

  /// One access to a place.
  struct Access {
    const Node* node = nullptr;
    unsigned how = 0;
    const Type* type = nullptr;
    Shape shape;
    /// A variable that holds the taint of what is written, and gains that of what is read.
    std::string taint;
    /// Optional: a variable that holds what is written.
    std::string value;
  };

  /// A loop or a switch, as a `break` inside it sees it.
  struct Enclosure {
    const Node* node = nullptr;
    /// Whether it holds a barrier, so that a work-item that leaves it early must be parked.
    bool synchronises = false;
    std::size_t interval = 0;
  };

  /// Statements with no barrier, which a parked work-item skips.
  struct Stretch {
    std::string end_label;
    std::size_t begin = 0;
    std::size_t end = 0;
    /// The jumps to its labels, for work-items that are parked until one of them.
    std::string entries;
  };

  /// A function that is being rewritten, or has been.
  struct Frame {
    const Function* function = nullptr;
    std::string name;
    bool is_kernel = false;
    bool is_done = false;
    bool synchronises = false;
    bool uses_local_memory = false;
    bool has_atomics = false;
    /// Once all of its calls are inlined.
    std::size_t global_accesses = 0;
    std::size_t first_interval = 0;
    std::size_t last_interval = 0;
    std::size_t result_aliases = 0;
    /// Each parameter's, if it is a pointer.
    std::vector<std::size_t> parameter_aliases;
    bool has_goto = false;
    std::set<std::size_t> addressed_variables;
    /// The ids of its private variables in memory, which end when it does.
    std::vector<std::size_t> own_objects;
    /// Declarations for the top of its body.
    std::string locals;
    /// The calls with barriers that were taken out of the current statement, to run before it.
    std::string hoisted;
    std::vector<Enclosure> enclosures;
    Stretch stretch;
  };

  // rewriter.cpp: the program, its functions and their sites.
  std::string kernel_head(const Function& kernel, Text attributes, Text parameters) const;
  std::string sizing_source_of(const Function& kernel) const;
  Frame& frame_of(const Function& function, const Node& caller, bool is_kernel = false);
  std::string parameters_of(const Function& function, std::string& prologue);
  Value kernel_argument(const Node& parameter, std::size_t index, std::string& prologue);
  Value call_function(const Node& call, Text taint);
  bool synchronises(const Node& node);
  std::string new_name(std::string_view kind);
  /// A variable for the whole function, which starts as `initial`.
  std::string new_local(std::string_view type, std::string_view kind, Text initial);
  std::size_t new_site(const Node& node, Site site);
  /// The arguments that start each check.
  std::string check_at(std::size_t site) const;
  /// Those that start the check of a call that all of a work-group must make, or none.
  std::string convergence_at(const Node& call);
  std::string text_of(const Node& node) const;
  [[noreturn]] void refuse(const Node& node, Text what) const;

  // variables.cpp
  static bool is_unchecked(const Type& type);
  static std::string zero_of(const Type& type);
  static void survey(const Node& node, Frame& frame);
  bool may_skip_declarations() const;
  const Variable& variable_of(const Node& reference);
  Variable& add_variable(const Node& declaration, bool starts_undefined);
  void place_in_memory(Variable& variable);
  std::size_t add_object(const Node& declaration, const Type& type, unsigned space);
  std::string bind_parameter(const Node& parameter, const Value& argument);
  std::string declarations(const Node& node);
  std::string initialiser(const Node& declaration, std::string& before, std::string& after);
  static std::string fill_shadow(const Variable& variable, Text state);
  static std::string initialise_shadow(const Variable& variable, Text taint);

  // expressions.cpp. Each adds its value's taint to the variable `taint`, unless that is empty.
  Value value(const Node& node, Text taint);
  Value evaluate(const Node& node, Text taint);
  /// The node's own text, with its children's replaced.
  std::string splice(const Node& node, const std::function<std::string(const Node&)>& rewrite);
  Value spliced(const Node& node, Text taint);
  /// Evaluates it into a temporary, in `setup`. A parked work-item skips a `guarded` one.
  Value hold(const Node& node, std::string& setup, bool guarded = false);
  std::string pass_on(Text own_taint, Text taint) const;
  std::string use(const Node& node, Text own_taint, Text action);
  /// Its value, which is reported if it is uninitialised.
  std::string used_value(const Node& node, Text action);
  Value cast(const Node& node, Text taint);
  Value part_of_value(const Node& node, Text taint);
  Value unary(const Node& node, Text taint);
  Value binary(const Node& node, Text taint);
  Value conditional(const Node& node, Text taint);
  /// `combine` gets the condition and the two choices. A vector's lanes each choose.
  Value choice(const std::array<const Node*, 3>& operands, Text taint,
               const std::function<std::string(Text, Text, Text)>& combine);
  Value statement_expression(const Node& node, Text taint);
  static bool needs_check(Text operation, const Type& type);
  std::string checked(const Node& node, Text operation, const Type& type, Text left, Text right);

  // lists.cpp
  Value list(const Node& node, Text taint, const Shape& whole, std::optional<std::size_t> offset);
  std::string list_item(const Node& item, Text taint, const Shape& whole,
                        const std::optional<Type::Field>& field);

  // accesses.cpp
  static std::string address_of(Text pointer, unsigned space);
  bool is_place(const Node& node);
  Place place_of(const Node& node, std::string& setup);
  Place element_of(const Node& node, std::string& setup);
  Place pointee_of(const Node& pointer, std::string& setup, bool guarded = false);
  /// For a built-in that accesses only what it is pointed to, so that `&a[i]` is checked as `a[i]`.
  Place object_at(const Node& pointer, std::string& setup);
  Value pointer_to(const Node& node, const Type& pointee);
  /// Checks an access, in `setup`, and gives the lvalue to make it with.
  std::string reach(const Place& place, const Access& access, std::string& setup);
  static std::string object_of(const Place& place, Text how);
  std::string remember(const Value& pointer, const Type& type);
  Value recall(Text pointer, const Type& type, std::string& setup);
  std::optional<Target> target_of(const Node& node, std::string& setup);
  Access access_to(const Target& target, unsigned how, Text own_taint, std::string& setup);
  /// The taint of the target's lanes, given that of the `whole`.
  std::string taint_in(const Target& target, Text whole);
  static std::string set_taint(const Target& target, Text own_taint);
  Value read(const Node& node, Text taint);
  Value assign(const Node& node, Text taint);
  Value update(const Node& node, Text taint);
  std::string apply(const Node& node, Text variable, Text operand);

  // built_ins.cpp
  struct BuiltIn;
  static const BuiltIn* built_in_named(Text name);
  static bool built_in_synchronises(Text name);
  Value call_built_in(const Node& call, Text taint);
  Value work_item_function(const Node& call, Text taint);
  Value barrier(const Node& call, Text taint);
  Value sub_group_barrier(const Node& call, Text taint);
  Value fence(const Node& call, Text taint);
  Value work_group_function(const Node& call, Text taint);
  Value combination(const Node& call, Text taint);
  Value exchange(const Node& call, Text taint);
  Value copy(const Node& call, Text taint);
  Value wait(const Node& call, Text taint);
  Value atomic(const Node& call, Text taint);
  Value vector_access(const Node& call, Text taint);
  Value block_access(const Node& call, Text taint);
  Value with_second_result(const Node& call, Text taint);
  Value select(const Node& call, Text taint);
  Value across_lanes(const Node& call, Text taint);
  Value print(const Node& call, Text taint);

  // images.cpp
  bool has_no_addressing(const Node& sampler) const;
  std::string check_coordinates(const Node& call, Text coordinates);
  Value image_access(const Node& call, Text taint);

  // statements.cpp: control flow with no barrier in it.
  std::string statement(const Node& node);
  std::string loop(const Node& node);
  std::string label(const Node& node);
  std::string jump(const Node& node);
  std::string leave(const Node& node);
  std::string assembly(const Node& node);
  std::string park(std::size_t until) const;

  // parking.cpp: control flow around barriers.
  std::string parked_block(const std::vector<const Node*>& statements);
  std::string parked_statement(const Node& node);
  std::string stretch(const std::vector<const Node*>& statements);
  std::string park_unless(const Node& condition, std::size_t until);
  /// &&, ||, ?: or a comma, whose later operands have barriers.
  Value parked_operator(const Node& node, Text taint);
  std::string parked_if(const Node& node);
  std::string parked_loop(const Node& node);
  std::string parked_switch(const Node& node);

  const Preprocessed& source_;
  const Syntax& syntax_;
  Instrumented kernel_;
  ProgramFacts facts_;
  SharedBuffers shared_;
  std::vector<std::size_t> argument_aliases_;
  /// Both are by the position of the declaration.
  std::map<std::size_t, Variable> variables_;
  std::map<std::size_t, Frame> frames_;
  std::map<const Node*, bool> synchronises_;
  std::set<const Node*> divergent_;
  /// The finished functions, each after those that it calls.
  std::string functions_;
  Frame* frame_ = nullptr;
  std::size_t interval_ = 0;
  /// The last expression that was a whole statement, so that its value is not used.
  const Node* discarded_ = nullptr;
  std::size_t names_ = 0;
};

// The numbers that a work-item is parked under, until it reaches that point.
inline std::size_t start_of(const Node& node) { return 4 * node.begin + 1; }
inline std::size_t end_of(const Node& node) { return 4 * node.begin + 2; }
/// A loop's step, or an `else`.
inline std::size_t middle_of(const Node& node) { return 4 * node.begin + 3; }

inline std::vector<const Node*> statements_of(const Node& block) {
  return transformed(block.children, [](const Node& each) { return &each; });
}

/// A statement expression.
inline std::string after(const std::string& setup, const std::string& result) {
  return setup.empty() ? result : "({ " + setup + result + "; })";
}

}  // namespace clproof::kernels::sanitizer
