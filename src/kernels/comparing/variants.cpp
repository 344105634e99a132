#include "kernels/comparing/variants.hpp"

#include <clproof/fill.hpp>
#include "core/base/patterns.hpp"
#include "core/base/text.hpp"
#include "kernels/worker/values.hpp"

#include <cmath>

namespace clproof::kernels {
namespace {

constexpr std::string_view no_contraction = "#pragma OPENCL FP_CONTRACT OFF\n";
constexpr std::string_view exact_division = "-cl-fp32-correctly-rounded-divide-sqrt ";
constexpr std::string_view relaxed_functions = "native_* half_* fast_*";
constexpr std::string_view relaxed_options =
    "-cl-fast-relaxed-math -cl-unsafe-math-optimizations -cl-finite-math-only -cl-mad-enable "
    "-cl-no-signed-zeros -cl-denorms-are-zero";
constexpr std::string_view inexact_functions =
    "sin cos tan sinh cosh tanh sinpi cospi tanpi asin acos atan atan2 asinh acosh atanh asinpi "
    "acospi atanpi atan2pi sincos exp exp2 exp10 expm1 log log2 log10 log1p pow pown powr rootn "
    "cbrt rsqrt hypot erf erfc tgamma lgamma lgamma_r dot cross length distance normalize mix "
    "smoothstep degrees radians read_imagef";

bool is_among(const std::string& word, std::string_view globs) {
  return std::ranges::any_of(split(globs, " "),
                             [&](const auto& glob) { return matches(glob, word); });
}

// `rewrite` gets the name and the arguments of each call, and of whatever else looks like one.
std::string with_calls_rewritten(
    std::string_view text,
    const std::function<std::string(const std::string&, const std::string&)>& rewrite) {
  const auto is_in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  std::string result;
  for (std::size_t at = 0; at < text.size();) {
    const auto end = static_cast<std::size_t>(
        std::find_if_not(text.begin() + at, text.end(), is_in_name) - text.begin());
    const std::size_t open = text.find_first_not_of(" \t\n", end);
    if (end == at || open == std::string_view::npos || text[open] != '(') {
      const std::size_t length = std::max<std::size_t>(end - at, 1);
      result += text.substr(at, length);
      at += length;
      continue;
    }
    const std::size_t close = sanitizer::find_outside_brackets(text, open + 1, ")");
    result += rewrite(std::string(text.substr(at, end - at)),
                      with_calls_rewritten(text.substr(open + 1, close - open - 1), rewrite));
    at = close + 1;
  }
  return result;
}

// A whole number may be an index or a count.
Array moved_by_ulps(const Array& values, std::uint64_t seed) {
  if (!is_float(values.type())) return values;
  return make_array(values.type(), values.size(), [&](std::size_t index) {
    constexpr std::uint64_t low_bits = 7;
    const long double value = value_at(values, index);
    const bool may_move = std::isfinite(value) && value != std::floor(value);
    return values.bits(index) ^ (may_move ? 1 + random_bits(seed, index) % low_bits : 0);
  });
}

}  // namespace

bool has_relaxed_maths(const sanitizer::Outline& outline) {
  return outline.calls(relaxed_functions) || outline.calls("mad") ||
         std::ranges::any_of(split(outline.options, " "),
                             [](const auto& word) { return is_among(word, relaxed_options); });
}

bool has_inexact_functions(const sanitizer::Outline& outline) {
  return outline.calls(inexact_functions) || outline.calls(relaxed_functions);
}

TestPlan portable_variant(TestPlan plan, const sanitizer::Outline& outline) {
  plan.source = outline.source;
  plan.options = outline.options;
  return plan;
}

TestPlan strict_variant(TestPlan plan, const sanitizer::Outline& outline, bool divides_exactly) {
  plan.options = divides_exactly ? exact_division : "";
  for (const std::string& word : split(outline.options, " ")) {
    if (!is_among(word, relaxed_options)) plan.options += word + ' ';
  }
  plan.source =
      std::string(no_contraction) +
      "#define clp_divide(a, b) ((a) / (b))\n"
      "#define clp_recip(a) (1.0f / (a))\n#define clp_mul24(a, b) ((a) * (b))\n"
      "#define clp_mad24(a, b, c) ((a) * (b) + (c))\n" +
      with_calls_rewritten(outline.saturating_source, [&](std::string name,
                                                          const std::string& arguments) {
        if (outline.built_ins.contains(name) && is_among(name, relaxed_functions)) {
          name.erase(0, name.find('_') + 1);
          if (name == "divide" || name == "recip") name.insert(0, "clp_");
        }
        if (outline.built_ins.contains(name) && is_among(name, "mul24 mad24"))
          name.insert(0, "clp_");
        return fmt::format(
            "{}({})", name == "mad" && outline.built_ins.contains(name) ? "fma" : name, arguments);
      });
  for (const char* state : {"ON", "DEFAULT"})
    replace_all(plan.source, std::string("FP_CONTRACT ") + state, "FP_CONTRACT OFF");
  return plan;
}

std::optional<TestPlan> unfused_variant(TestPlan plan, const sanitizer::Outline& outline,
                                        bool divides_exactly) {
  if (has_relaxed_maths(outline) || outline.calls("mul24 mad24") ||
      outline.saturating_source != outline.source ||
      outline.source.find("FP_CONTRACT") != std::string::npos)
    return std::nullopt;
  plan.source.insert(0, no_contraction);
  if (divides_exactly) plan.options.insert(0, exact_division);
  return plan;
}

TestPlan noisy_variant(TestPlan strict) {
  // The sine stands in for a random number.
  strict.source =
      "#define CLP_NOISY(call) ({ __auto_type clp_v = call; __auto_type clp_noise = 4 * "
      "(nextafter(clp_v, clp_v + clp_v) - clp_v) * sin(12345 * clp_v); "
      "isfinite(clp_noise) ? clp_v + clp_noise : clp_v; })\n" +
      with_calls_rewritten(
          strict.source, [](const std::string& name, const std::string& arguments) {
            const std::string call = fmt::format("{}({})", name, arguments);
            return is_among(name, inexact_functions) ? fmt::format("CLP_NOISY({})", call) : call;
          });
  std::uint64_t seed = 0;
  for (PlanBuffer& buffer : strict.buffers) buffer.initial = moved_by_ulps(buffer.initial, ++seed);
  for (Launch& launch : strict.launches) {
    for (Argument& argument : launch.arguments)
      argument.value = moved_by_ulps(argument.value, ++seed);
  }
  return strict;
}

}  // namespace clproof::kernels
