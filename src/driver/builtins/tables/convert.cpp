#include "driver/builtins/form.hpp"

#include <fmt/core.h>

#include <cmath>

namespace clproof::driver::builtins {
namespace {

Real round_to_integer(Real value, Rounding rounding) {
  if (rounding == Rounding::nearest_even) return std::nearbyint(value);
  if (rounding == Rounding::upward) return std::ceil(value);
  return rounding == Rounding::downward ? std::floor(value) : std::trunc(value);
}

Form::Reference conversion(ScalarType to, bool saturated, Rounding rounding) {
  if (is_float(to)) {
    return [=](const Operands& operands, const Rules& rules) {
      return one(Answer::rounded(operands[0].real(),
                                 rounding == Rounding::standard ? rules.rounding(to) : rounding));
    };
  }
  return [=, low = Real(min_of(to)), high = Real(max_of(to))](
             const Operands& operands, const Rules& rules) -> std::optional<Form::Answers> {
    const Real x = operands[0].real();
    const bool from_float = is_float(operands[0].type);
    const Real whole = from_float ? round_to_integer(x, rounding) : x;
    if (std::isnan(x) && !rules.saturates_nan) return std::nullopt;
    if (saturated) return one(Answer::exactly(std::isnan(x) ? 0 : std::clamp(whole, low, high)));
    // Out of range, only an integer that becomes unsigned has a result that C99 defines.
    const bool defined = (low <= x && x <= high) || (!from_float && !is_signed_integer(to));
    return defined ? one(Answer::exactly(whole)) : std::nullopt;
  };
}

// The roundings all give the same results, so they share a reference.
Form conversion_form(ScalarType from, ScalarType to, bool saturated,
                     std::span<const Rounding> roundings) {
  Form form{
      .operands = {{from}}, .results = {to}, .reference = conversion(to, saturated, roundings[0])};
  for (const Rounding rounding : roundings) {
    const std::string function = fmt::format("convert_{}$n{}{}", name_of(to),
                                             saturated ? "_sat" : "", rounding_suffix(rounding));
    form.spellings.push_back({fmt::format("convert/{}/{}", function, name_of(from)),
                              fmt::format("r[i] = {}($x);", function)});
  }
  if (saturated && is_float(from)) {
    form.recommendation = "a NaN should become 0, though only OpenCL 3.1 and later require that";
    form.recommended = [](const Operands& operands, const Rules& /*rules*/) {
      return operands[0].is_nan() ? one(Answer::exactly(0)) : std::nullopt;
    };
  }
  form.signed_zeros = is_float(from) && is_float(to);
  form.family = fmt::format("convert {} {} {}", is_float(from), is_float(to), saturated);
  form.traits = {static_cast<int>(from), static_cast<int>(to), static_cast<int>(roundings[0])};
  form.quick_period = 256;
  return form;
}

// A cast is for scalars alone, and rounds as a conversion with no suffix does.
Form cast_form(ScalarType from, ScalarType to) {
  Form form = conversion_form(from, to, false, std::array{Rounding::standard});
  form.spellings = {{fmt::format("convert/cast_{}/{}", name_of(to), name_of(from)),
                     fmt::format("r[i] = ({})$x;", name_of(to))}};
  form.widths = scalar_width;
  form.family += " cast";
  return form;
}

void add_conversions(Cases& cases, ScalarType from, ScalarType to) {
  const bool exact = is_float(to)
                         ? (is_float(from) ? from <= to : bit_count(from) < format_of(to).digits)
                         : !is_float(from);
  for (const bool saturated : {false, true}) {
    if (saturated && is_float(to)) continue;
    const std::size_t together = exact ? all_roundings.size() : 1;
    for (std::size_t first = 0; first < all_roundings.size(); first += together)
      add_form(cases, conversion_form(from, to, saturated,
                                      std::span(all_roundings).subspan(first, together)));
  }
  if (from != to) add_form(cases, cast_form(from, to));
}

}  // namespace

void add_convert_cases(Cases& cases) {
  for (const ScalarType to : all_types) {
    for (const ScalarType from : all_types) add_conversions(cases, from, to);
  }
}

}  // namespace clproof::driver::builtins
