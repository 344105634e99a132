#include "harness/check/failure_limits.hpp"

#include "core/base/patterns.hpp"
#include "core/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace clproof {
namespace {

using Interval = ValueSet::Interval;

std::string values_text(Aspect aspect, const ValueSet& values) {
  std::vector<std::string> texts = texts_of(aspect, values);
  for (std::string& text : texts) {
    if (text.find_first_of(" ,#") != std::string::npos) text = fmt::format("\"{}\"", text);
  }
  return fmt::format("{}", fmt::join(texts, ","));
}

ValueSet outside(Aspect aspect, const ValueSet& limit, ValueSet values) {
  std::erase_if(values.words, [&](const std::string& word) {
    return std::any_of(limit.words.begin(), limit.words.end(),
                       [&](const std::string& glob) { return matches(glob, word); });
  });
  std::erase_if(values.intervals, [&](const Interval& own) {
    return std::any_of(limit.intervals.begin(), limit.intervals.end(), [&](const Interval& each) {
      return is_maximum(aspect) ? own.high <= each.high : each.contains(own);
    });
  });
  return values;
}

// The slack below was set from the failures of six drivers, each under several seeds.

// A percentage. With two operands, only a few random inputs hit a fault that is so rare.
constexpr double rare_share = 0.2;

bool is_hit_by_chance(const FailureProfile& failure) {
  return failure.aspects.contains(Aspect::y) &&
         failure.largest(Aspect::share).value_or(0) < rare_share;
}

// It rounds to the nearest; the slack leaves room for rounding down.
double two_digits(double value) {
  return parse_number<double>(fmt::format("{:.2g}", value)).value_or(value);
}

// Nothing if the limit would allow anything.
std::optional<ValueSet> widened_maximum(Aspect aspect, const FailureProfile& failure) {
  const double seen = failure.largest(aspect).value_or(0);
  double limit = 4 * seen;
  if (aspect == Aspect::share) {
    // A count varies by about its square root, which matters most when it is small.
    limit = std::max(
        {2 * seen, seen + std::sqrt(seen), is_hit_by_chance(failure) ? 2 * rare_share : 0});
    if (limit >= 100) return std::nullopt;
  }
  if (std::isinf(limit)) return std::nullopt;
  return ValueSet{.intervals = {{two_digits(limit), two_digits(limit)}}};
}

// Nothing if they are scattered, so that another seed would give others.
std::optional<ValueSet> widened_numbers(ValueSet values, const FailureProfile& failure) {
  constexpr double max_spread = 16;
  for (Interval& interval : values.intervals) {
    const double smallest = std::min(std::abs(interval.low), std::abs(interval.high));
    const double largest = std::max(std::abs(interval.low), std::abs(interval.high));
    // Every seed has the zeros and the infinities among its inputs.
    if (smallest == 0 || std::isinf(smallest)) continue;
    const double spread = largest / smallest;
    if (spread > max_spread || is_hit_by_chance(failure)) return std::nullopt;
    if (smallest == 1 && largest == 1) continue;
    // Without operands, nothing says that these results are more than random data.
    if (!failure.aspects.contains(Aspect::x)) return std::nullopt;
    const double factor = std::max(2.0, spread * spread);
    const double inner = std::min(two_digits(smallest / factor), smallest);
    const double outer = two_digits(largest * factor);
    interval = interval.low > 0 ? Interval{inner, outer} : Interval{-outer, -inner};
  }
  return values;
}

}  // namespace

bool allows(Aspect aspect, const ValueSet& limit, const ValueSet& values) {
  const ValueSet rest = outside(aspect, limit, values);
  return rest.words.empty() && rest.intervals.empty();
}

std::vector<std::string> excesses_over(const FailureProfile& limits,
                                       const FailureProfile& failure) {
  std::vector<std::string> phrases;
  for (const auto& [aspect, limit] : limits.aspects) {
    const auto found = failure.aspects.find(aspect);
    if (found == failure.aspects.end()) {
      phrases.push_back(fmt::format("it has no {} to compare", name_of(aspect)));
    } else if (!allows(aspect, limit, found->second)) {
      phrases.push_back(fmt::format("{} is {}, {} {}", name_of(aspect),
                                    values_text(aspect, outside(aspect, limit, found->second)),
                                    is_maximum(aspect) ? "over" : "not within",
                                    values_text(aspect, limit)));
    }
    // The other aspects of another symptom cannot be compared.
    if (aspect == Aspect::symptom && !phrases.empty()) break;
  }
  return phrases;
}

FailureProfile limits_for(const FailureProfile& failure) {
  FailureProfile limits;
  for (const auto& [aspect, values] : failure.aspects) {
    if (!is_numeric(aspect)) {
      for (const std::string& word : values.words) limits.add(aspect, literal_glob(word));
    } else if (const std::optional<ValueSet> limit = is_maximum(aspect)
                                                         ? widened_maximum(aspect, failure)
                                                         : widened_numbers(values, failure)) {
      limits.aspects[aspect] = *limit;
    }
  }
  return limits;
}

FailureProfile tight_limits_for(const FailureProfile& failure) {
  FailureProfile limits = limits_for(failure);
  // A miscompiled kernel often reads leftovers, so even the number of its wrong results varies.
  const bool is_generated = failure.aspects.contains(Aspect::seed);
  for (const auto& [aspect, values] : failure.aspects) {
    if (is_numeric(aspect) && !is_generated) limits.aspects[aspect] = values;
  }
  // They may be whatever was left in memory.
  limits.aspects.erase(Aspect::actual);
  return limits;
}

std::string literal_glob(std::string_view text) {
  std::string glob;
  for (const char c : text) {
    const bool plain =
        c >= ' ' && c <= '~' && std::string_view("#[]*?\\\"").find(c) == std::string::npos;
    glob += plain ? c : '?';
  }
  return glob;
}

std::string limit_text(Aspect aspect, const ValueSet& values) {
  return fmt::format("{}{}{}", name_of(aspect), is_maximum(aspect) ? "<=" : "=",
                     values_text(aspect, values));
}

}  // namespace clproof
