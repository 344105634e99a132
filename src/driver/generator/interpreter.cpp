#include "driver/generator/passes.hpp"

#include "core/base/patterns.hpp"
#include "driver/generator/operations.hpp"
#include "driver/generator/shared_memory.hpp"

#include <optional>

// A group's work-items take each statement together, as a GPU's lanes do. So a barrier is reached
// by all or is divergent, and one table of variables serves them all.

namespace clproof::driver::generator {
namespace {

/// A pointer's value.
struct Address {
  /// The index of a region of shared memory, or `on_stack`.
  std::uint32_t region = 0;
  std::uint32_t offset = 0;
};
constexpr std::uint32_t on_stack = UINT32_MAX;

struct WorkItem {
  std::size_t index = 0;
  std::vector<std::byte> stack;
  /// The jump that it is taking, if any.
  std::string_view jump;
  Value returned;
};
using Items = std::vector<WorkItem*>;

void finish_jump(const Items& items, std::string_view jump) {
  for (WorkItem* item : items) {
    if (item->jump == jump) item->jump = {};
  }
}

Items running(Items items) {
  std::erase_if(items, [](const WorkItem* item) { return !item->jump.empty(); });
  return items;
}

class Interpreter {
 public:
  /// Given `inexact`, it lists there the nodes whose results are not exact, and goes on.
  explicit Interpreter(const KernelTree& tree, std::set<const Node*>* inexact = nullptr)
      : tree_(tree),
        inexact_(inexact),
        buffers_(tree.kernel().children.size() - 1),
        regions_(buffers_) {
    for (std::size_t at = 0; at < tree.range.global.size(); ++at)
      groups_.push_back(tree.range.global[at] / tree.range.local[at]);
    for (std::size_t buffer = 0; buffer < buffers_; ++buffer) {
      if (!tree.kernel()[buffer].type.read_only) continue;
      for (const std::uint32_t word : tree.inputs.at(tree.kernel()[buffer].name))
        regions_[buffer].extend(regions_[buffer].bytes().size() + sizeof word, word);
    }
  }

  std::vector<std::vector<std::uint32_t>> run() {
    for (group_ = 0; group_ < volume_of(groups_); ++group_) run_group();
    std::vector<std::vector<std::uint32_t>> results(buffers_);
    for (std::size_t buffer = 0; buffer < buffers_; ++buffer) {
      regions_[buffer].extend(1, initial_word);
      const std::span<const std::byte> bytes = regions_[buffer].bytes();
      results[buffer].resize(bytes.size() / sizeof(std::uint32_t));
      std::memcpy(results[buffer].data(), bytes.data(), bytes.size());
    }
    return results;
  }

 private:
  struct Variable {
    std::string_view name;
    Address address;
  };

  /// Forgets the variables that are declared while it lasts.
  class Scope {
   public:
    explicit Scope(Interpreter& owner)
        : owner_(owner), variables_(owner.variables_.size()), stack_top_(owner.stack_top_) {}
    ~Scope() {
      owner_.variables_.resize(variables_);
      owner_.stack_top_ = stack_top_;
    }

   private:
    Interpreter& owner_;
    std::size_t variables_;
    std::uint32_t stack_top_;
  };

  void run_group() {
    std::vector<WorkItem> group(volume_of(tree_.range.local));
    Items items;
    for (WorkItem& item : group) {
      item.index = items.size();
      items.push_back(&item);
    }
    const Scope scope(*this);
    regions_.resize(buffers_);
    for (const Node& node : tree_.root.children) {
      if (node.kind == Kind::declare) execute(node, items);
    }
    for (std::uint32_t buffer = 0; buffer < buffers_; ++buffer) {
      const Value pointer = pointer_to({buffer, 0});
      bind(tree_.kernel()[buffer], items, std::vector(items.size(), pointer));
    }
    execute(tree_.kernel().children.back(), items);
  }

  // Memory.

  static Value pointer_to(Address address) {
    return Value::of(std::bit_cast<std::uint64_t>(address));
  }

  std::span<std::byte> access_bytes(Address address, const Type& type, WorkItem& item,
                                    std::string_view access) {
    if (access != SharedMemory::reading && pure_call_base_ &&
        (address.region != on_stack || address.offset < *pure_call_base_))
      throw Undefined("a call has a side effect within an expression");
    if (address.region != on_stack)
      return regions_[address.region].access(address.offset, type.size(),
                                             {access, group_, item.index});
    if (address.offset + type.size() > stack_top_) throw Undefined("a pointer outlives its target");
    item.stack.resize(std::max<std::size_t>(item.stack.size(), stack_top_));
    return std::span(item.stack).subspan(address.offset, type.size());
  }

  Value load(Address address, const Type& type, WorkItem& item) {
    const std::span<std::byte> bytes = access_bytes(address, type, item, SharedMemory::reading);
    Value value;
    std::copy(bytes.begin(), bytes.end(), value.bytes.begin());
    return value;
  }

  void store(Address address, const Type& type, WorkItem& item, const Value& value) {
    const std::span<std::byte> bytes = access_bytes(address, type, item, SharedMemory::writing);
    std::copy_n(value.bytes.begin(), bytes.size(), bytes.begin());
  }

  // A constant is kept as a private variable is.
  void bind(const Node& declaration, const Items& items, const std::vector<Value>& values) {
    const Address address{on_stack, stack_top_};
    variables_.push_back({declaration.name, address});
    stack_top_ += static_cast<std::uint32_t>(declaration.type.size());
    for (std::size_t at = 0; at < items.size(); ++at)
      store(address, declaration.type, *items[at], values[at]);
  }

  Address pointed_at(const Node& pointer, WorkItem& item) {
    return std::bit_cast<Address>(
        static_cast<std::uint64_t>(evaluate(pointer, item).lane(Type::number(ScalarType::uint64))));
  }

  Address locate(const Node& place, WorkItem& item) {
    if (place.kind == Kind::variable) {
      return std::find_if(variables_.rbegin(), variables_.rend(),
                          [&](const Variable& each) { return each.name == place.name; })
          ->address;
    }
    const Type& whole = place[0].type;
    Address address =
        whole.kind == Type::Kind::pointer ? pointed_at(place[0], item) : locate(place[0], item);
    if (place.kind == Kind::member) {
      address.offset += static_cast<std::uint32_t>(whole.offset_of(place.number));
      return address;
    }
    const Int index = evaluate(place[1], item).lane(place[1].type);
    if (index >= whole.count) throw Undefined("an index is out of bounds");
    address.offset += static_cast<std::uint32_t>(index * place.type.size());
    if (address.region < buffers_)
      regions_[address.region].extend(address.offset + place.type.size(), initial_word);
    return address;
  }

  // Expressions.

  std::size_t work_item_value(const Node& node, const WorkItem& item) const {
    const Extent& local = tree_.range.local;
    const std::size_t axis = node.number;
    // OpenCL defines that, but other cases test it, and reducing must not turn one fault into
    // another.
    if (axis >= local.size()) throw Undefined("a dimension is past the last");
    const std::size_t local_id = item.index / volume_of(local, axis) % local[axis];
    const std::size_t group_id = group_ / volume_of(groups_, axis) % groups_[axis];
    if (node.name == "get_local_id") return local_id;
    if (node.name == "get_group_id") return group_id;
    if (node.name == "get_global_id") return group_id * local[axis] + local_id;
    if (node.name == "get_local_size") return local[axis];
    return node.name == "get_num_groups" ? groups_[axis] : tree_.range.global[axis];
  }

  // Both sides of &&, || and ?: are evaluated, so both must be defined.
  Value evaluate(const Node& node, WorkItem& item) {
    if (node.is_place()) return load(locate(node, item), node.type, item);
    if (node.kind == Kind::address) return pointer_to(locate(node[0], item));
    if (node.kind == Kind::work_item) return Value::of(work_item_value(node, item));
    if (node.kind == Kind::call) {
      const std::optional<std::uint32_t> outer = std::exchange(pure_call_base_, stack_top_);
      call(node, {&item});
      pure_call_base_ = outer;
      return item.returned;
    }
    const auto operands =
        transformed(node.children, [&](const Node& child) { return evaluate(child, item); });
    return exactly(node, [&] { return combine(node, operands); });
  }

  template <class Compute>
  Value exactly(const Node& node, const Compute& compute) {
    if (inexact_ == nullptr) return compute();
    try {
      if (!inexact_->contains(&node)) return compute();
    } catch (const Inexact&) {
      inexact_->insert(&node);
    }
    return {};
  }

  // A call that is a statement's whole value has no operand beside it, so it may have side effects.
  std::vector<Value> evaluate_all(const Node& node, const Items& items, bool is_whole_statement) {
    const bool together = is_whole_statement && node.kind == Kind::call;
    if (together) call(node, items);
    return transformed(
        items, [&](WorkItem* item) { return together ? item->returned : evaluate(node, *item); });
  }

  Items passing(const Node& condition, Items items, Items* rest = nullptr) {
    std::erase_if(items, [&](WorkItem* item) {
      const bool fails = evaluate(condition, *item).lane(condition.type) == 0;
      if (fails && rest != nullptr) rest->push_back(item);
      return fails;
    });
    return items;
  }

  void call(const Node& node, const Items& items) {
    const Node& function = item_named(tree_.root.children, node.name);
    const auto arguments = transformed(
        node.children, [&](const Node& argument) { return evaluate_all(argument, items, false); });
    const Scope scope(*this);
    for (std::size_t at = 0; at < arguments.size(); ++at) bind(function[at], items, arguments[at]);
    execute(function.children.back(), items);
    finish_jump(items, "return");
  }

  // Statements.

  void run_declaration(const Node& node, const Items& items) {
    if (!node.children.empty()) return bind(node, items, evaluate_all(node[0], items, true));
    variables_.push_back({node.name, {static_cast<std::uint32_t>(regions_.size()), 0}});
    regions_.emplace_back(node.type.size());
  }

  void run_assignment(const Node& node, const Items& items) {
    const Node& target = node[0];
    const bool to_lanes = target.kind == Kind::swizzle;
    const Node& place = to_lanes ? target[0] : target;
    const std::vector<Value> values =
        evaluate_all(node[1], items,
                     target.kind == Kind::variable && node.name.empty() && node.idiom == nullptr);
    for (std::size_t at = 0; at < items.size(); ++at) {
      WorkItem& item = *items[at];
      const Address address = locate(place, item);
      Value value = values[at];
      if (!node.name.empty()) {
        const std::array operands{evaluate(target, item), value};
        value = exactly(
            node, [&] { return apply(operation_named(node.name, 2), target.type, operands); });
      }
      if (to_lanes) {
        const Value part = std::exchange(value, load(address, place.type, item));
        std::size_t next = 0;
        for (const std::size_t lane : lanes_of(target))
          value.copy_lane(place.type, lane, part, next++);
      }
      store(address, place.type, item, value);
    }
  }

  void run_loop(const Node& node, const Items& all) {
    const Scope scope(*this);
    execute(node[0], all);
    Items items = node.name == "do" ? all : passing(node[1], all);
    for (std::size_t trips = 0; !items.empty(); items = passing(node[1], items)) {
      if (++trips > max_trips) throw Undefined("a loop goes on for too long");
      execute(node[3], items);
      finish_jump(items, "continue");
      items = running(items);
      execute(node[2], items);
    }
    finish_jump(all, "break");
  }

  void run_switch(const Node& node, const Items& all) {
    const std::span labels = std::span(node.children).subspan(1);
    std::vector<Items> entering(labels.size() + 1);
    for (WorkItem* item : all) {
      const Int selector = evaluate(node[0], *item).lane(node[0].type);
      auto label = std::find_if(labels.begin(), labels.end(), [&](const Node& each) {
        return each.name == "case" && each.number == selector;
      });
      if (label == labels.end()) {
        label = std::find_if(labels.begin(), labels.end(),
                             [](const Node& each) { return each.name == "default"; });
      }
      entering[label - labels.begin()].push_back(item);
    }
    Items items;
    for (std::size_t at = 0; at < labels.size(); ++at) {
      append(items, entering[at]);
      execute(labels[at], items);
      items = running(items);
    }
    finish_jump(all, "break");
  }

  void require_whole_group(const Items& items, const std::string& what) const {
    if (items.size() != volume_of(tree_.range.local) || pure_call_base_)
      throw Undefined("only some work-items reach " + what);
  }

  // A sub-group may be any part of the group.
  void check_idiom(const Node& node, const Items& items) {
    require_whole_group(items, "a sub-group function");
    for (WorkItem* item : items) {
      if (node.kind == Kind::atomic &&
          evaluate(node[0], *item).bytes != evaluate(node[0], *items[0]).bytes)
        throw Undefined("a sub-group's result goes to several places");
    }
  }

  void run_barrier(const Node& node, const Items& items) {
    require_whole_group(items, "a barrier");
    for (std::size_t region = 0; region < regions_.size(); ++region) {
      if ((node.number & fence_for(region < buffers_ ? Space::in_global : Space::in_local)) != 0)
        regions_[region].fence();
    }
  }

  void run_atomic(const Node& node, WorkItem& item) {
    const AtomicFunction& function = item_named(atomic_functions, node.name);
    const Type& type = node[0].type.parts[0];
    const Address address = pointed_at(node[0], item);
    std::array operands{Value(), node.children.size() > 1 ? evaluate(node[1], item) : Value::of(1)};
    const std::span<std::byte> bytes = access_bytes(address, type, item, function.commutes_with);
    std::copy(bytes.begin(), bytes.end(), operands[0].bytes.begin());
    const Value result = apply(operation_named(function.operation, 2), type, operands);
    std::copy_n(result.bytes.begin(), bytes.size(), bytes.begin());
  }

  void run_jump(const Node& node, const Items& items) {
    for (WorkItem* item : items) {
      if (!node.children.empty()) item->returned = evaluate(node[0], *item);
      item->jump = node.name;
    }
  }

  void execute(const Node& node, const Items& items) {
    if (items.empty()) return;
    if (node.idiom != nullptr) check_idiom(node, items);
    switch (node.kind) {
      case Kind::declare:
        return run_declaration(node, items);
      case Kind::assign:
        return run_assignment(node, items);
      case Kind::call:
        return call(node, items);
      case Kind::loop:
        return run_loop(node, items);
      case Kind::switch_on:
        return run_switch(node, items);
      case Kind::jump:
        return run_jump(node, items);
      case Kind::barrier:
        return run_barrier(node, items);
      case Kind::atomic:
        for (WorkItem* item : items) run_atomic(node, *item);
        return;
      case Kind::branch: {
        Items rest;
        execute(node[1], passing(node[0], items, &rest));
        return execute(node[2], rest);
      }
      default:
        const Scope scope(*this);
        for (const Node& statement : node.children) execute(statement, running(items));
    }
  }

  const KernelTree& tree_;
  std::set<const Node*>* inexact_;
  std::size_t buffers_;
  /// The kernel's buffers, and then the group's local variables.
  std::vector<SharedMemory> regions_;
  Extent groups_;
  std::size_t group_ = 0;
  std::vector<Variable> variables_;
  std::uint32_t stack_top_ = 0;
  /// During a call within an expression: where its own variables start.
  std::optional<std::uint32_t> pure_call_base_;
};

}  // namespace

std::vector<std::vector<std::uint32_t>> interpret(const KernelTree& tree) {
  return Interpreter(tree).run();
}

std::set<const Node*> inexact_nodes(const KernelTree& tree) {
  std::set<const Node*> found;
  Interpreter(tree, &found).run();
  return found;
}

}  // namespace clproof::driver::generator
