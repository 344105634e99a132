#include "kernels/request.hpp"

#include "core/base/option_error.hpp"
#include "core/runtime/image_json.hpp"
#include "harness/workers/device_json.hpp"
#include "kernels/expressions/evaluator.hpp"

#include <cmath>

namespace clproof {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CompilerOptions, folders, others)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Parameter, name, values)
}  // namespace clproof

namespace clproof::kernels {

inline void to_json(nlohmann::json& json, const GivenNumber& given) {
  const long double number = given.value;
  // Only a double keeps the sign of a zero.
  json = static_cast<double>(number);
  if (number != std::floor(number)) return;
  if (number < 0 && number >= INT64_MIN) json = static_cast<std::int64_t>(number);
  if (number > 0 && number <= UINT64_MAX) json = static_cast<std::uint64_t>(number);
}

inline void from_json(const nlohmann::json& json, GivenNumber& given) { json.get_to(given.value); }

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KeyLocation, file, line, key)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Formula, location, text, number)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RandomValues, location, low, high)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ValueSource, location, file, list, repeated, is_temporary)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ErrorBounds, absolute, relative, ulps)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ArgumentDescription, location, lanes, size, initial, random,
                                   expect, bounds, type, output, scratch, buffer, start, row, pitch,
                                   unordered, padding, image, format, sampler, is_null)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelCall, kernel, location, global, local, offset, entries)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelCode, text, path, is_inline, first_line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelDescription, location, code, options, options_location,
                                   call, later_calls, reference, arguments_location, arguments,
                                   parameters, bytes, flops, digest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelRequest, description, macros, reference_points,
                                   reference_device, cold_cache, contents_digest)

namespace {

Macros settings_for(const KernelDescription& description, const Macros& all) {
  Macros own;
  for (const Parameter& parameter : description.parameters) {
    const auto found = all.find(parameter.name);
    if (found == all.end()) continue;
    const auto& [name, value] = *own.insert(*found).first;
    const std::string& file = description.location.file;
    if (parameter.is_numeric() && !parse_number<double>(value)) {
      throw OptionError("", "settings",
                        fmt::format(": {} must be a number, as it is in {}", name,
                                    file.empty() ? "the parameters" : file));
    }
    if (!is_macro_value(value))
      throw OptionError("", "settings", ": " + quote(value) + " cannot be a macro's value");
  }
  return own;
}

// Parses every formula, so that a mistake in one is found before anything runs.
void require_valid_formulas(const KernelDescription& description, const Macros& macros) {
  ExpressionEvaluator evaluator(description, macros);
  const auto parse = [&](const std::vector<Formula>& formulas) {
    for (const Formula& formula : formulas) evaluator.expression(formula);
  };
  std::vector<const KernelCall*> calls = description.calls();
  calls.push_back(&description.reference_call());
  for (const KernelCall* call : calls) {
    for (const auto* sizes : {&call->global, &call->local, &call->offset}) parse(*sizes);
  }
  for (const auto& each : description.arguments) {
    const ArgumentDescription& entry = each.second;
    parse(entry.lanes);
    parse(entry.image);
    for (const auto* size : {&entry.size, &entry.start, &entry.row, &entry.pitch}) {
      if (*size) evaluator.expression(**size);
    }
  }
  const auto require_positive = [&](const std::optional<Formula>& work) {
    if (!work) return;
    const long double amount = evaluator.value(*work).rounded();
    if (!std::isfinite(amount) || amount <= 0) work->location.refuse("it must be more than 0");
  };
  require_positive(description.bytes);
  require_positive(description.flops);
}

}  // namespace

// The format is CBOR, because a path or a source need not be UTF-8.
std::string KernelRequest::definition() const { return cbor_of(*this); }

KernelRequest KernelRequest::of(const std::string& definition) { return parse_cbor(definition); }

Macros KernelRequest::reference_macros(std::size_t index) const {
  return Space(description.parameters, {}, 0).macros_of(reference_points.at(index));
}

ChosenKernel choose_kernel(std::string name, KernelDescription description,
                           const KernelChoices& choices) {
  constexpr std::size_t max_reference_points = 10'000;
  Macros settings = settings_for(description, choices.settings);
  const Space first = space_of(description, settings, 1);
  KernelRequest request{.macros = first.macros_of(first.points()[0]),
                        .reference_device = choices.reference_device,
                        .cold_cache = choices.cold_cache};
  require_valid_formulas(description, request.macros);
  if (description.may_compute_reference())
    request.reference_points = space_of(description, {}, max_reference_points).points();
  KernelSource source(description, choices.compiler_flags);
  request.description = std::move(description);
  return {std::move(name), std::move(request), std::move(settings), std::move(source)};
}

}  // namespace clproof::kernels
