#include "driver/builtins/form.hpp"
#include "driver/builtins/mpfr_number.hpp"

namespace clproof::driver::builtins {
namespace {

struct Reals {
  Real x;
  Real y;
  Real z;
  /// Whether the specification bounds mix and smoothstep, as it does only for the full profile's
  /// floats.
  bool bounded;
};
using MaybeAnswer = std::optional<Answer>;

Answer either_operand(Real value) { return Answer::exactly(value).with_either_zero(); }

MaybeAnswer clamp(const Reals& in) {
  if (!(in.y <= in.z)) return {};
  return either_operand(std::isnan(in.x) ? in.y : std::clamp(in.x, in.y, in.z));
}

template <bool Greater>
MaybeAnswer extreme(const Reals& in) {
  if (!std::isfinite(in.x) || !std::isfinite(in.y)) return {};
  return either_operand(Greater ? std::max(in.x, in.y) : std::min(in.x, in.y));
}

template <bool ToDegrees>
MaybeAnswer angle(const Reals& in) {
  MpfrNumber<128> factor;
  mpfr_const_pi(factor.get(), MPFR_RNDN);
  mpfr_div_ui(factor.get(), factor.get(), 180, MPFR_RNDN);
  return Answer::within_ulps(
      by_mpfr(ToDegrees ? mpfr_div : mpfr_mul, MpfrNumber<64>(in.x).get(), factor.get()), 2);
}

// Its bound is absolute, which floats can meet only for operands of a modest size.
MaybeAnswer mix(const Reals& in) {
  if (!(std::abs(in.x) <= 256 && std::abs(in.y) <= 256 && 0 <= in.z && in.z <= 1)) return {};
  const Real blend = in.x * (1 - in.z) + in.y * in.z;
  return in.bounded ? Answer::within(blend, 1e-3L) : Answer::measured(blend);
}

// The edges are x and y. Nothing in its formula may overflow or underflow.
MaybeAnswer smoothstep(const Reals& in) {
  if (!(-1e4 < in.x && in.x + 1e-4 < in.y && in.y < 1e4 && std::abs(in.z) < 1e4)) return {};
  const Real t = std::clamp<Real>((in.z - in.x) / (in.y - in.x), 0, 1);
  return in.bounded ? Answer::within(t * t * (3 - 2 * t), 1e-5L)
                    : Answer::measured(t * t * (3 - 2 * t));
}

MaybeAnswer sign(const Reals& in) {
  if (std::isnan(in.x)) return either_operand(0);
  return Answer::exactly(in.x == 0 ? in.x : std::copysign(1.0L, in.x));
}

MaybeAnswer step(const Reals& in) { return either_operand(in.y < in.x ? 0 : 1); }

struct CommonRow {
  std::string_view name;
  /// A letter for each operand: `s` if a vector call may have a scalar there, else `v`.
  std::string_view operands;
  MaybeAnswer (*reference)(const Reals&);
};
constexpr auto common_rows = std::to_array<CommonRow>({
    {"clamp", "vss", clamp},
    {"degrees", "v", angle<true>},
    {"max", "vs", extreme<true>},
    {"min", "vs", extreme<false>},
    {"mix", "vvs", mix},
    {"radians", "v", angle<false>},
    {"sign", "v", sign},
    {"smoothstep", "ssv", smoothstep},
    {"step", "sv", step},
});

Form common_form(const CommonRow& row, ScalarType type, bool scalars) {
  Form form =
      function_form("common", row.name, type, row.operands.size(), scalars ? "/scalar" : "");
  form.signed_zeros = row.name == "sign";
  for (std::size_t index = 0; index < row.operands.size(); ++index)
    form.operands[index].broadcast = scalars && row.operands[index] == 's';
  if (scalars) form.widths = vector_widths;
  form.reference = [row, type](const Operands& operands, const Rules& rules) {
    const auto& [x, y, z] = operands;
    const MaybeAnswer answer = row.reference(
        {x.real(), y.real(), z.real(), type == ScalarType::float32 && !rules.embedded});
    return answer ? one(*answer) : std::nullopt;
  };
  form.scalar_alone = true;
  form.cost = 0.5;
  form.quick_period = 16;
  return form;
}

}  // namespace

void add_common_cases(Cases& cases) {
  for (const CommonRow& row : common_rows) {
    for (const ScalarType type : float_types) {
      add_form(cases, common_form(row, type, false));
      if (row.operands.size() > 1) add_form(cases, common_form(row, type, true));
    }
  }
}

}  // namespace clproof::driver::builtins
