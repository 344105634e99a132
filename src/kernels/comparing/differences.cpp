#include "kernels/comparing/differences.hpp"

#include "kernels/worker/bounds.hpp"

#include <cmath>

namespace clproof::kernels {
namespace {

using sanitizer::Outline;

// Calls `visit` with the offset and the type of each number.
template <class Visit>
void for_each_number(const Outline::Parameter& element, std::size_t bytes, const Visit& visit) {
  for (std::size_t start = 0; start < bytes; start += element.bytes) {
    for (const Outline::Run& run : element.runs) {
      const std::size_t step = size_of(run.type);
      const std::size_t end = std::min(bytes, start + run.offset + run.count * step);
      for (std::size_t offset = start + run.offset; offset + step <= end; offset += step)
        visit(offset, run.type);
    }
  }
}

std::uint64_t bits_from(const Array& values, std::size_t offset, ScalarType type) {
  return bits_at(values.bytes().data() + offset, 0, type);
}

// Nothing if the two count as equal.
std::optional<double> error_between(long double own, long double other, const ErrorBounds& bounds) {
  if (own == other || (std::isnan(own) && std::isnan(other))) return std::nullopt;
  if (!std::isfinite(own) || !std::isfinite(other)) return HUGE_VAL;
  const long double error = std::abs(own - other);
  if (error <= bounds.absolute || error <= bounds.relative * std::abs(other)) return std::nullopt;
  return static_cast<double>(error);
}

bool is_dominated(const std::vector<double>& errors, const std::vector<double>& noise) {
  // Either list is only a sample of what rounding can do.
  constexpr std::size_t more = 4;
  constexpr double larger = 16;
  if (errors.size() > more * noise.size()) return false;
  for (std::size_t rank = 0; rank < errors.size(); ++rank) {
    if (errors[rank] > larger * noise[rank / more]) return false;
  }
  return true;
}

}  // namespace

const Outline::Parameter& parameter_for(std::size_t buffer, const TestPlan& plan,
                                        const Outline& outline) {
  for (std::size_t launch = 0; launch < plan.launches.size(); ++launch) {
    const std::vector<Argument>& arguments = plan.launches[launch].arguments;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
      if (arguments[index].kind == Argument::Kind::buffer && arguments[index].number == buffer)
        return outline.parameters.at(launch).at(index);
    }
  }
  throw std::logic_error("no launch takes the buffer " + plan.buffers.at(buffer).name);
}

Differences::Differences(const TestPlan& plan, const Outline& outline, const Contents& own,
                         const Contents& other) {
  for (std::size_t index = 0; index < plan.buffers.size(); ++index) {
    const PlanBuffer& buffer = plan.buffers[index];
    if (buffer.use == PlanBuffer::Use::scratch ||
        std::ranges::equal(own[index].bytes(), other[index].bytes()))
      continue;

    Outline::Parameter element{.bytes = size_of(buffer.type), .runs = {{.type = buffer.type}}};
    const Outline::Parameter& declared = parameter_for(index, plan, outline);
    // A captured buffer of 3-component vectors still has their fourth lanes.
    const bool is_whole = buffer.size() == buffer.count && buffer.unordered == 0 && !buffer.image;
    if (is_whole && (size_of(buffer.type) == 1 || declared.scalar == buffer.type))
      element = declared;
    compare(buffer, index, element, values_in(buffer, own[index]), values_in(buffer, other[index]));
  }
  for (auto& [key, series] : series_) {
    std::ranges::sort(series.absolute, std::greater());
    std::ranges::sort(series.relative, std::greater());
  }
}

void Differences::compare(const PlanBuffer& buffer, std::size_t index,
                          const Outline::Parameter& element, const Array& own, const Array& other) {
  const ErrorBounds image_bounds = bounds_between_builds(buffer);
  std::map<ScalarType, Series> found;
  std::map<ScalarType, double> largest;
  std::string first;
  for_each_number(element, own.bytes().size(), [&](std::size_t offset, ScalarType type) {
    const std::uint64_t own_bits = bits_from(own, offset, type);
    const std::uint64_t other_bits = bits_from(other, offset, type);
    const long double right = value_of(other_bits, type);
    Series& series = found[type];
    ++series.count;
    if (std::isfinite(right))
      largest[type] = std::max(largest[type], static_cast<double>(std::abs(right)));
    const long double got = value_of(own_bits, type);
    const auto error =
        error_between(got, right, buffer.image ? image_bounds : default_bounds(type));
    if (!error) return;
    series.absolute.push_back(*error);
    series.relative.push_back(
        std::isinf(*error) ? 1 : *error / static_cast<double>(std::abs(got) + std::abs(right)));
    if (!first.empty()) return;
    const bool is_record = element.runs.size() > 1;
    first = fmt::format("{}{}[{}] is {}, not {}",
                        is_record ? fmt::format("byte {} of ", offset % element.bytes) : "",
                        buffer.name, offset / (is_record ? element.bytes : size_of(type)),
                        show(own_bits, type), show(other_bits, type));
  });
  std::size_t wrong = 0;
  std::size_t all = 0;
  for (auto& [type, series] : found) {
    all += series.count;
    wrong += series.absolute.size();
    const double limit = std::max(largest[type] / 1000, is_float(type) ? 0.0 : 1.0);
    series.gross =
        std::ranges::count_if(series.absolute, [&](double error) { return error > limit; });
    if (!series.absolute.empty()) series_[{index, type}] = std::move(series);
  }
  if (wrong > 0 && text_.empty())
    text_ = fmt::format("{}; {} of {} wrong", first, wrong, count_of(all, "value"));
}

double Differences::largest_in(std::size_t buffer, ScalarType type) const {
  double largest = 0;
  for (const auto& [key, series] : series_) {
    if (key.first == buffer)
      largest = std::max(largest, key.second == type ? series.absolute[0] : HUGE_VAL);
  }
  return largest;
}

bool Differences::are_slight() const {
  return std::ranges::all_of(
      series_, [](const auto& each) { return each.second.gross <= each.second.count / 100; });
}

bool Differences::are_within(const Differences& noise) const {
  return std::ranges::all_of(series_, [&](const auto& each) {
    const auto other = noise.series_.find(each.first);
    return other != noise.series_.end() &&
           is_dominated(each.second.absolute, other->second.absolute) &&
           is_dominated(each.second.relative, other->second.relative);
  });
}

}  // namespace clproof::kernels
