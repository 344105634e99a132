#include "harness/plan/failure_profile.hpp"

#include <clproof/error.hpp>
#include "core/base/text.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace clproof {
namespace {

constexpr auto aspect_names = std::to_array<std::string_view>(
    {"seed", "symptom", "buffer", "x", "y", "z", "expected", "actual", "ulp", "share", "call",
     "code", "signal", "phase", "message"});

bool comes_before(double a, double b) {
  return a < b || (a == b && std::signbit(a) && !std::signbit(b));
}

bool same_class(double a, double b) {
  return std::signbit(a) == std::signbit(b) && (a == 0) == (b == 0) &&
         std::isinf(a) == std::isinf(b);
}

double parse_limit(std::string_view text) {
  const std::optional<double> number = parse_number<double>(text);
  if (!number || std::isnan(*number)) throw InputError(quote(text) + " is not a number");
  return *number;
}

ValueSet::Interval parse_interval(Aspect aspect, std::string_view text) {
  if (aspect == Aspect::share) {
    if (!text.ends_with('%')) throw InputError(quote(text) + " is not a percentage, such as 5%");
    text.remove_suffix(1);
  }
  const std::size_t dots = is_maximum(aspect) ? std::string_view::npos : text.find("..");
  const double low = parse_limit(text.substr(0, dots));
  const double high = dots == std::string_view::npos ? low : parse_limit(text.substr(dots + 2));
  if (comes_before(high, low)) throw InputError(quote(text) + " must start at its lower end");
  return {low, high};
}

}  // namespace

std::string_view name_of(Aspect aspect) {
  return aspect_names.at(static_cast<std::size_t>(aspect));
}

std::optional<Aspect> aspect_named(std::string_view name) {
  return enum_named<Aspect>(aspect_names, name);
}

bool is_numeric(Aspect aspect) { return aspect >= Aspect::x && aspect <= Aspect::share; }

bool ValueSet::Interval::contains(const Interval& other) const {
  return !comes_before(other.low, low) && !comes_before(high, other.high);
}

void ValueSet::add(double number) {
  if (!std::isnan(number)) return add({number, number});
  if (words.empty()) words.insert("nan");
}

void ValueSet::add(const Interval& interval) {
  auto at = intervals.begin();
  for (; at != intervals.end(); ++at) {
    if (same_class(at->low, interval.low)) {
      *at = {std::min(at->low, interval.low), std::max(at->high, interval.high)};
      return;
    }
    if (comes_before(interval.low, at->low)) break;
  }
  intervals.insert(at, interval);
}

bool FailureProfile::has(Symptom symptom) const {
  const auto found = aspects.find(Aspect::symptom);
  return found != aspects.end() &&
         found->second.words.contains(std::string(names_of(symptom).name));
}

std::optional<double> FailureProfile::largest(Aspect aspect) const {
  const auto found = aspects.find(aspect);
  if (found == aspects.end() || found->second.intervals.empty()) return std::nullopt;
  return found->second.intervals.back().high;
}

FailureProfile& FailureProfile::operator+=(const FailureProfile& other) {
  for (const auto& [aspect, values] : other.aspects) {
    ValueSet& own = aspects[aspect];
    own.words.insert(values.words.begin(), values.words.end());
    for (const ValueSet::Interval& interval : values.intervals) own.add(interval);
  }
  return *this;
}

std::vector<std::string> texts_of(Aspect aspect, const ValueSet& values) {
  if (is_maximum(aspect))
    return {fmt::format("{}{}", values.intervals.back().high, aspect == Aspect::share ? "%" : "")};
  std::vector<std::string> texts;
  texts.reserve(values.intervals.size() + values.words.size());
  for (const auto& [low, high] : values.intervals)
    texts.push_back(comes_before(low, high) ? fmt::format("{}..{}", low, high)
                                            : fmt::format("{}", low));
  texts.insert(texts.end(), values.words.begin(), values.words.end());
  return texts;
}

ValueSet parse_values(Aspect aspect, const std::vector<std::string>& texts) {
  if (texts.empty() || (is_maximum(aspect) && texts.size() > 1)) {
    throw InputError(fmt::format("{} takes {}", name_of(aspect),
                                 is_maximum(aspect) ? "one number" : "at least one value"));
  }
  ValueSet values;
  for (const std::string& text : texts) {
    if (!is_numeric(aspect) || (text == "nan" && !is_maximum(aspect))) {
      values.words.insert(text);
    } else {
      values.intervals.push_back(parse_interval(aspect, text));
    }
  }
  return values;
}

void to_json(nlohmann::json& json, const FailureProfile& profile) {
  json = nlohmann::json::object();
  for (const auto& [aspect, values] : profile.aspects)
    json[std::string(name_of(aspect))] = texts_of(aspect, values);
}

void from_json(const nlohmann::json& json, FailureProfile& profile) {
  for (const auto& [name, texts] : json.get<std::map<std::string, std::vector<std::string>>>()) {
    if (const std::optional<Aspect> aspect = aspect_named(name))
      profile.aspects[*aspect] = parse_values(*aspect, texts);
  }
}

}  // namespace clproof
