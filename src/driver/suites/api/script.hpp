#pragma once

#include "driver/random.hpp"
#include "harness/check/test_context.hpp"

#include <concepts>

/// A constant of OpenCL's, which a reproducer then spells out.
#define NAMED(constant) ::clproof::driver::api::named(constant, #constant)

namespace clproof::driver::api {

using Bytes = std::vector<std::uint8_t>;

/// An argument of a call. Numbers and null convert to it implicitly.
struct Term : CallArgument {
  Term(CallArgument argument) : CallArgument(std::move(argument)) {}
  Term(std::integral auto value) : CallArgument{.number = static_cast<std::uint64_t>(value)} {}
  Term(std::nullptr_t) : CallArgument{.spelling = "NULL"} {}

  /// Advances a pointer to host memory or to a mapped region.
  Term operator+(std::size_t bytes) const {
    Term moved = *this;
    moved.number += bytes;
    return moved;
  }
  /// A handle's address.
  Term address() const { return CallArgument{Kind::handle_address, 0, names}; }
};
using Terms = std::vector<Term>;

inline Term named(std::integral auto value, const std::string& spelling) {
  return CallArgument{.number = static_cast<std::uint64_t>(value), .spelling = spelling};
}
inline Term handle(const std::string& name) { return CallArgument{Term::Kind::handle, 0, {name}}; }
/// The address for a command's event, whose handle then has that name.
inline Term new_event(const std::string& name) { return handle(name).address(); }
Term list_of(const Terms& handles);
inline Term text(const std::string& characters) {
  return CallArgument{Term::Kind::text, 0, {characters}};
}
inline Term texts(const std::vector<std::string>& list) {
  return CallArgument{Term::Kind::texts, 0, list};
}
inline Term values(const Array& array) {
  return CallArgument{.kind = Term::Kind::values, .values = array};
}
Term sizes(const std::vector<std::size_t>& list);

inline Term context() { return handle("context"); }
inline Term device() { return handle("device"); }
inline Term queue() { return handle("queue"); }
inline Term program() { return handle("program"); }

/// Where a command goes, what it waits for, and the name for its event.
struct Order {
  Term queue = api::queue();
  Terms after;
  std::string event;
};

/// Writes a plan of calls. Names must be distinct identifiers of C.
class Script {
 public:
  explicit Script(const TestContext& test, const std::string& source = "")
      : plan{.source = source}, random(test.seed(), "api"), tested(test.device()) {}

  void call(const std::string& function, const Terms& arguments);
  /// Calls a function that creates a handle, and names that.
  Term make(const std::string& name, const std::string& function, const Terms& arguments);
  /// It adds the queue before the arguments, and the events after them. A map's pointer gets
  /// `name`.
  Term enqueue(const std::string& function, Terms arguments, const Order& order = {},
               const std::string& name = "");
  /// The last call must give one of these instead of succeeding.
  void must_give(std::vector<int> errors) { plan.calls.back().errors = std::move(errors); }
  /// The last call may give one of these, which passes the plan, or leave that to a later call.
  void may_give(std::vector<int> errors) {
    must_give(std::move(errors));
    plan.calls.back().may_defer_error = true;
  }

  /// The host's memory, which is not judged.
  Term memory(const std::string& name, const Array& initial);
  /// The host's memory, which must end as expected. With no initial values, it starts wrong.
  Term output(const std::string& name, const Expected& expected, const Array& initial = {});

  /// A buffer on the device.
  Term buffer(const std::string& name, const Array& initial);
  void expect_in(const Term& buffer, const Array& expected, std::uint64_t offset = 0);

  /// A handle among the arguments is a buffer, an image or a sampler. Values are passed whole.
  Term kernel(const std::string& name, const Terms& arguments, const Term& from = program());
  void set_argument(const Term& kernel, std::size_t index, const Term& argument);
  void launch(const Term& kernel, const Range& range, const Order& order = {});

  /// Sets a callback for that status of an event, and gives the record of its calls.
  Term watch(const Term& event, const Term& status) {
    return make(numbered("callback"), "set_event_callback", {event, status});
  }
  /// The callback must be called once, soon, with a status in that range.
  void expect_call(const Term& record, const Term& min, const Term& max) {
    constexpr int patience_ms = 1500;
    call("expect_calls", {record, patience_ms, 1, min, max});
  }

  Bytes random_bytes(std::size_t count);
  /// Makes a name unique.
  std::string numbered(const std::string& name) { return name + std::to_string(++names_); }

  TestPlan plan;
  Random random;
  const Device& tested;

 private:
  std::size_t names_ = 0;
};

}  // namespace clproof::driver::api
