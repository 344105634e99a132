#include "driver/builtins/form.hpp"

#include <fmt/core.h>

namespace clproof::driver::builtins {
namespace {

struct PredicateRow {
  std::string_view name;
  std::size_t operands;
  bool (*holds)(const Value& x, const Value& y);
};

using V = const Value&;
constexpr auto predicate_rows = std::to_array<PredicateRow>({
    {"isequal", 2, [](V x, V y) { return x.real() == y.real(); }},
    {"isnotequal", 2, [](V x, V y) { return x.real() != y.real(); }},
    {"isgreater", 2, [](V x, V y) { return x.real() > y.real(); }},
    {"isgreaterequal", 2, [](V x, V y) { return x.real() >= y.real(); }},
    {"isless", 2, [](V x, V y) { return x.real() < y.real(); }},
    {"islessequal", 2, [](V x, V y) { return x.real() <= y.real(); }},
    {"islessgreater", 2, [](V x, V y) { return x.real() < y.real() || x.real() > y.real(); }},
    {"isordered", 2, [](V x, V y) { return !x.is_nan() && !y.is_nan(); }},
    {"isunordered", 2, [](V x, V y) { return x.is_nan() || y.is_nan(); }},
    {"isfinite", 1, [](V x, V /*y*/) { return x.magnitude() < infinity_of(x.type); }},
    {"isinf", 1, [](V x, V /*y*/) { return x.magnitude() == infinity_of(x.type); }},
    {"isnan", 1, [](V x, V /*y*/) { return x.is_nan(); }},
    {"isnormal", 1,
     [](V x, V /*y*/) {
       return x.magnitude() < infinity_of(x.type) && !x.is_zero() && !x.is_subnormal();
     }},
    {"signbit", 1, [](V x, V /*y*/) { return x.is_negative(); }},
});

Form relational_form(std::string_view function, ScalarType type, std::size_t operands,
                     std::string_view variant = "") {
  Form form = function_form("relational", function, type, operands, variant);
  form.quick_period = 24;
  return form;
}

Call whole_vector_call(std::string_view function, ScalarType type, std::size_t width) {
  Call call{.inputs = {{"x", type, width}}};
  call.info = {.name = fmt::format("relational/{}/{}/{}", function, name_of(type), width),
               .cost = 0.5,
               .family = fmt::format("relational/{}", function),
               .traits = {static_cast<int>(type), static_cast<int>(width)}};
  call.info.quick = is_sampled(call.info.name, 12);
  return call;
}

Call bitselect_call(ScalarType type, std::size_t width) {
  Call call = whole_vector_call("bitselect", type, width);
  call.outputs = {{"r", type, width}};
  call.inputs.insert(call.inputs.end(), {{"y", type, width}, {"z", type, width}});
  call.code = "r[i] = bitselect(x[i], y[i], z[i]);";
  call.lanewise = true;
  return with_bitwise_reference(std::move(call), [](ItemInputs in, std::size_t lane) {
    return (in[0][lane] & ~in[2][lane]) | (in[1][lane] & in[2][lane]);
  });
}

Call any_or_all_call(bool any, ScalarType type, std::size_t width) {
  Call call = whole_vector_call(any ? "any" : "all", type, width);
  call.outputs = {{"r", ScalarType::int32}};
  call.code = fmt::format("r[i] = {}(x[i]);", any ? "any" : "all");
  return with_bitwise_reference(std::move(call), [=](ItemInputs in, std::size_t /*index*/) -> Bits {
    const std::size_t set = std::count_if(in[0].begin(), in[0].end(),
                                          [&](Bits bits) { return bits >= sign_bit(type); });
    return (any ? set > 0 : set == width) ? 1 : 0;
  });
}

}  // namespace

void add_relational_cases(Cases& cases) {
  for (const PredicateRow& row : predicate_rows) {
    for (const ScalarType type : float_types) {
      Form form = relational_form(row.name, type, row.operands);
      form.reference = [row](const Operands& operands, const Rules& /*rules*/) {
        return one(Answer::exactly(row.holds(operands[0], operands[1]) ? 1 : 0));
      };
      add_predicate(cases, form);
    }
  }
  for (const ScalarType type : all_types) {
    for (const ScalarType condition : {signed_type(type), unsigned_type(type)}) {
      const char* variant = is_signed_integer(condition) ? "" : "/unsigned";
      add_selection(cases, relational_form("select", type, 3, variant), condition, 1);
    }
    for (const std::size_t width : all_widths) {
      cases.calls.push_back(bitselect_call(type, width));
      if (!is_signed_integer(type)) continue;
      for (const bool any : {true, false}) cases.calls.push_back(any_or_all_call(any, type, width));
    }
  }
}

}  // namespace clproof::driver::builtins
