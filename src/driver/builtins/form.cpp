#include "driver/builtins/form.hpp"

#include "core/base/text.hpp"

#include <fmt/core.h>

namespace clproof::driver::builtins {
namespace {

constexpr std::array operand_names{"x", "y", "z"};
constexpr std::array result_names{"r", "s"};
constexpr double run_cost = 0.2;
constexpr double own_kernel_cost = 10;

std::string at_width(std::string text, std::size_t width) {
  replace_all(text, "$w", std::to_string(width));
  replace_all(text, "$n", width_suffix(width));
  return text;
}

Call call_of(const Form& form, std::size_t spelling, std::size_t width) {
  const Spelling& own = form.spellings[spelling];
  Call call{.code = at_width(own.code, width),
            .options = form.options,
            .lanewise = true,
            .recommendation = form.recommendation};
  call.info = {.name = at_width(own.name, width),
               .batch = at_width(form.spellings[0].name, form.widths[0]),
               .requirements = form.requirements,
               .cost = run_cost + form.cost,
               .family = form.family,
               .traits = form.traits};
  call.info.quick = is_sampled(call.info.name, form.quick_period);
  // A variant, such as "/scalar", is known by the end of its name.
  const std::string variant = own.name.substr(std::min(own.name.find("$w"), own.name.size()));
  call.info.traits.push_back(static_cast<int>(hash_of(variant) + spelling));
  call.info.traits.push_back(static_cast<int>(width));
  call.alone = form.scalar_alone && spelling == 0 && width == 1;
  if (call.alone) call.info.cost += own_kernel_cost;
  for (std::size_t place = 0; place < form.results.size(); ++place)
    call.outputs.push_back({result_names.at(place), form.results[place], width});
  for (std::size_t place = 0; place < form.operands.size(); ++place) {
    const auto& [type, constant, broadcast] = form.operands[place];
    const std::string name = operand_names.at(place);
    std::string text = name + "[i]";
    if (constant) {
      text = literal_of({*constant, type});
      if (width > 1) text = fmt::format("({})({})", type_name(type, width), text);
    } else if (broadcast) {
      text = fmt::format("{}[{} * i]", name, width);
      call.inputs.push_back({name, type, 1, width});
    } else {
      call.inputs.push_back({name, type, width});
    }
    replace_all(call.code, '$' + name, text);
  }
  if (own.tile) {
    const std::string type = type_name(form.results.back(), width);
    replace_all(call.code, "tile", type + "_tile");
    call.local_array = fmt::format("local {0} {0}_tile[{1}];", type, call_group_size);
    call.local_bytes = call_group_size * std::bit_ceil(width) * size_of(form.results.back());
  }
  return call;
}

bool flushes(const Form& form, ScalarType type, const Rules& rules) {
  if (form.flushing == Form::Flushing::as_device_says) return rules.mode(type).flush_subnormals;
  return is_float(type) && form.flushing == Form::Flushing::always;
}

// Every way to take some subnormal operands as zeros, of either sign.
std::vector<Operands> flushed_operands(const Form& form, const Operands& operands,
                                       const Rules& rules) {
  std::vector<Operands> all;
  for (std::size_t place = 0; place < form.operands.size(); ++place) {
    const Value& value = operands[place];
    if (!value.is_subnormal() || !flushes(form, value.type, rules)) continue;
    std::vector<Operands> earlier = all;
    earlier.push_back(operands);
    for (Operands flushed : earlier) {
      for (const Bits zero : {Bits{0}, sign_bit(value.type)}) {
        flushed[place].bits = zero;
        all.push_back(flushed);
      }
    }
  }
  return all;
}

}  // namespace

std::optional<std::array<Allowed, 2>> allowed_for(const Form& form, const Operands& operands,
                                                  const Rules& rules) {
  const std::optional<Form::Answers> answers = form.reference(operands, rules);
  if (!answers) return std::nullopt;
  std::vector<Form::Answers> others;
  for (const Operands& flushed : flushed_operands(form, operands, rules)) {
    others.push_back(form.reference(flushed, rules)
                         .value_or(Form::Answers{Answer::unspecified(), Answer::unspecified()}));
  }
  std::array<Allowed, 2> allowed;
  for (std::size_t result = 0; result < form.results.size(); ++result) {
    const ScalarType type = form.results[result];
    AllowedSet set(type, flushes(form, type, rules), (*answers)[result]);
    for (const Form::Answers& other : others) set.add(other[result]);
    allowed[result] = set.finish();
  }
  return allowed;
}

Form function_form(std::string_view suite, std::string_view function, ScalarType type,
                   std::size_t operands, std::string_view variant) {
  Form form{.operands = std::vector<Operand>(operands, {type}), .results = {type}};
  form.family = fmt::format("{}/{}", suite, function);
  form.traits = {static_cast<int>(type)};
  const std::string_view list = std::string_view("$x, $y, $z").substr(0, 4 * operands - 2);
  form.spellings = {{fmt::format("{}/{}/$w{}", form.family, name_of(type), variant),
                     fmt::format("r[i] = {}({});", function, list)}};
  return form;
}

void add_form(Cases& cases, Form form) {
  const auto shared = std::make_shared<const Form>(std::move(form));
  const bool sweeps = shared->operands.size() == 1 &&
                      shared->operands[0].type == ScalarType::float32 && shared->options.empty();
  for (std::size_t spelling = 0; spelling < shared->spellings.size(); ++spelling) {
    for (const std::size_t width : shared->widths) {
      Call call = call_of(*shared, spelling, width);
      call.make_samples = [shared](const Rules& rules, Random& random) {
        return samples_of(*shared, rules, random);
      };
      cases.calls.push_back(call);
      if (sweeps && !shared->spellings[spelling].tile)
        cases.kernels.push_back(sweep_of(shared, call));
      if (!shared->signed_zeros) continue;
      call.info.name += "/zero-sign";
      call.info.family += "/zero-sign";
      call.info.cost = run_cost / 2;
      call.sample = zero_sign_sample;
      cases.calls.push_back(std::move(call));
    }
  }
}

void add_predicate(Cases& cases, Form form) {
  Form vectors = form;
  form.widths = scalar_width;
  form.results = {ScalarType::int32};
  vectors.widths = vector_widths;
  vectors.results = {signed_type(form.operands[0].type)};
  vectors.reference = [truth = form.reference](const Operands& operands, const Rules& rules) {
    std::optional<Form::Answers> answers = truth(operands, rules);
    if (answers) (*answers)[0].exact *= -1;
    return answers;
  };
  add_form(cases, std::move(form));
  add_form(cases, std::move(vectors));
}

void add_selection(Cases& cases, Form form, ScalarType condition, std::size_t if_true) {
  form.operands[2] = {condition};
  form.flushing = Form::Flushing::never;
  for (const bool vectors : {false, true}) {
    form.widths = vectors ? std::span<const std::size_t>(vector_widths) : scalar_width;
    form.reference = [=](const Operands& operands, const Rules& /*rules*/) {
      const Bits tested = operands[2].bits & (vectors ? sign_bit(condition) : ~Bits{0});
      return one(Answer::exactly(operands[tested != 0 ? if_true : 1 - if_true].real()));
    };
    add_form(cases, form);
  }
}

}  // namespace clproof::driver::builtins
