#include "driver/builtins/call.hpp"
#include "driver/builtins/inputs.hpp"
#include "driver/builtins/mpfr_number.hpp"

#include <fmt/core.h>

namespace clproof::driver::builtins {
namespace {

constexpr std::size_t geometric_items = 10'000;

using Vector = std::vector<Real>;
// It has enough digits for the exact products of doubles, and for their sums to far more digits
// than any bound.
using Wide = MpfrNumber<256>;

struct Vectors {
  /// The square of the largest component, times the epsilon of the specification's absolute bounds.
  /// Its table for doubles also uses that of floats.
  Real absolute_unit() const {
    Real largest = 0;
    for (const Vector* vector : {&p, &q}) {
      for (const Real component : *vector) largest = std::max(largest, std::abs(component));
    }
    return largest * largest * (type == ScalarType::half ? 0x1p-10L : 0x1p-23L);
  }

  Vector p;
  /// It is all zeros for a function of one vector.
  Vector q;
  ScalarType type = ScalarType::float32;
  double ulps = 0;
};

void set_distance(Wide& distance, const Vector& p, const Vector& q) {
  for (std::size_t lane = 0; lane < p.size(); ++lane) {
    Wide difference(p[lane]);
    mpfr_sub(difference.get(), difference.get(), Wide(q[lane]).get(), MPFR_RNDN);
    mpfr_fma(distance.get(), difference.get(), difference.get(), distance.get(), MPFR_RNDN);
  }
  mpfr_sqrt(distance.get(), distance.get(), MPFR_RNDN);
}

std::vector<Answer> distance(const Vectors& in) {
  Wide length;
  set_distance(length, in.p, in.q);
  return {Answer::within_ulps(round_to_odd(length.get(), 0), in.ulps)};
}

std::vector<Answer> normalize(const Vectors& in) {
  Vector p = in.p;
  if (std::any_of(p.begin(), p.end(), [](Real component) { return std::isinf(component); })) {
    for (Real& component : p)
      component = std::isinf(component) ? std::copysign(1.0L, component) : 0 * component;
  }
  Wide length;
  set_distance(length, p, in.q);
  const bool zeros = mpfr_zero_p(length.get()) != 0;
  return transformed(p, [&](Real component) {
    return Answer::within_ulps(zeros ? 0 : by_mpfr(mpfr_div, Wide(component).get(), length.get()),
                               in.ulps);
  });
}

std::vector<Answer> dot(const Vectors& in) {
  Wide sum;
  for (std::size_t lane = 0; lane < in.p.size(); ++lane)
    mpfr_fma(sum.get(), Wide(in.p[lane]).get(), Wide(in.q[lane]).get(), sum.get(), MPFR_RNDN);
  return {Answer::within(round_to_odd(sum.get(), 0), (2 * in.p.size() - 1) * in.absolute_unit())};
}

std::vector<Answer> cross(const Vectors& in) {
  std::vector<Answer> answers(in.p.size());
  for (std::size_t lane = 0; lane < 3; ++lane) {
    const std::size_t next = (lane + 1) % 3;
    const std::size_t last = (lane + 2) % 3;
    answers[lane] =
        Answer::within(by_mpfr(mpfr_fmms, Wide(in.p[next]).get(), Wide(in.q[last]).get(),
                               Wide(in.p[last]).get(), Wide(in.q[next]).get()),
                       3 * in.absolute_unit());
  }
  return answers;
}

/// A bound in ULP, for vectors of n lanes.
struct LinearBound {
  double base = 0;
  double per_lane = 0;
};

struct GeometricRow {
  /// With `moderate`, no product of two components overflows or underflows.
  enum class Domain { moderate, finite, all };

  std::string_view name;
  std::size_t operands;
  bool gives_vector;
  std::vector<Answer> (*reference)(const Vectors&);
  Domain domain;
  /// A bound for each of `float_types`.
  std::array<LinearBound, 3> bounds{};
};

using enum GeometricRow::Domain;
// clang-format off
constexpr auto geometric_rows = std::to_array<GeometricRow>({
    {"cross", 2, true, cross, moderate},
    {"distance", 2, false, distance, finite, {{{2.5, 2}, {5.5, 2}, {0, 2}}}},
    {"dot", 2, false, dot, moderate},
    {"length", 1, false, distance, finite, {{{2.75, 0.5}, {5.5, 1}, {0.25, 0.5}}}},
    {"normalize", 1, true, normalize, all, {{{2, 1}, {4.5, 1}, {1, 1}}}},
    {"fast_distance", 2, false, distance, moderate, {{{8191.5, 2}}}},
    {"fast_length", 1, false, distance, moderate, {{{8191.5, 1}}}},
    {"fast_normalize", 1, true, normalize, moderate, {{{8192, 1}}}},
});
// clang-format on

// The components of one call have sizes near each other's, or anywhere in the range.
Vector draw_components(const GeometricRow& row, ScalarType type, std::size_t count,
                       const std::vector<Bits>& specials, const Rules& rules, Random& random) {
  const auto [digits, min_exponent, max_exponent] = format_of(type);
  const int low = row.domain == moderate ? min_exponent / 4 : min_exponent - digits;
  const int high = row.domain == moderate ? max_exponent / 4 : max_exponent - 2;
  const int centre = random.below(2) == 0 ? random.between(-3, 3) : random.between(low, high);
  const int spread = std::array{0, 2, digits, high - low}.at(random.below(4));
  Vector components;
  while (components.size() < count) {
    const Real size =
        random.scaled(std::max(centre - spread, low), std::min(centre + spread, high));
    Value value{round_to(random.sign() * size, type), type};
    if (random.below(16) == 0) value.bits = row.domain == moderate ? 0 : random.pick(specials);
    if (value.is_subnormal() && rules.mode(type).flush_subnormals) value.bits = 0;
    if (row.domain == all || std::isfinite(value.real())) components.push_back(value.real());
  }
  return components;
}

Sample geometric_sample(const GeometricRow& row, ScalarType type, std::size_t width,
                        const LinearBound& bound, const Rules& rules, Random& random) {
  const std::vector<Bits> specials = special_values(type, false);
  std::vector<Vectors> inputs(
      geometric_items,
      {Vector(), Vector(width), type, bound.base + bound.per_lane * static_cast<double>(width)});
  std::vector<Allowed> allowed;
  for (Vectors& in : inputs) {
    in.p = draw_components(row, type, row.operands * width, specials, rules, random);
    std::copy(in.p.begin() + std::ssize(in.q), in.p.end(), in.q.begin());
    in.p.resize(width);
    for (const Answer& answer : row.reference(in)) {
      const bool bounded = !rules.embedded || type == ScalarType::float64;
      allowed.push_back(AllowedSet(type, rules.mode(type).flush_subnormals,
                                   bounded ? answer : Answer::measured(answer.exact))
                            .finish());
    }
  }
  Sample sample{.outputs = {output_of(type, allowed)}};
  for (std::size_t place = 0; place < row.operands; ++place) {
    const auto operand = place == 0 ? &Vectors::p : &Vectors::q;
    sample.inputs.push_back(make_array(type, geometric_items * width, [&](std::size_t index) {
      return round_to((inputs[index / width].*operand)[index % width], type);
    }));
  }
  return sample;
}

Call geometric_call(const GeometricRow& row, std::size_t type_index, std::size_t width) {
  const ScalarType type = float_types.at(type_index);
  Call call{.outputs = {{"r", type, row.gives_vector ? width : 1}},
            .inputs = {{"x", type, width}},
            .code = fmt::format("r[i] = {}(x[i]{});", row.name, row.operands == 2 ? ", y[i]" : "")};
  if (row.operands == 2) call.inputs.push_back({"y", type, width});
  call.info = {.name = fmt::format("geometric/{}/{}/{}", row.name, name_of(type), width),
               .cost = 4,
               .quick = type == ScalarType::float32 && width == 4,
               .family = fmt::format("geometric/{}", row.name),
               .traits = {static_cast<int>(type), static_cast<int>(width)}};
  call.info.batch = call.info.name;
  call.make_samples = [=](const Rules& rules, Random& random) {
    return std::vector{
        geometric_sample(row, type, width, row.bounds.at(type_index), rules, random)};
  };
  return call;
}

}  // namespace

void add_geometric_cases(Cases& cases) {
  for (const GeometricRow& row : geometric_rows) {
    for (std::size_t type = 0; type < (row.name.starts_with("fast_") ? 1 : float_types.size());
         ++type) {
      for (std::size_t width = row.name == "cross" ? 3 : 1; width <= 4; ++width)
        cases.calls.push_back(geometric_call(row, type, width));
    }
  }
}

}  // namespace clproof::driver::builtins
