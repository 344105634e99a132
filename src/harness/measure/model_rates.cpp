#include "harness/measure/model_rates.hpp"

#include "harness/measure/sampling.hpp"

#include <algorithm>

namespace clproof {

void ModelRates::add(const Key& key, double rate, const std::string& unit) {
  rates_.try_emplace(key, Rates{unit}).first->second.values.push_back(rate);
}

std::optional<double> ModelRates::median(const Key& key) const {
  if (!rates_.contains(key)) return std::nullopt;
  return summarise_samples(rates_.at(key).values).median;
}

std::optional<double> ModelRates::rate_of_faster_peers(const Key& key, double rate,
                                                       double spread) const {
  // Healthy devices of one model differ by a few per cent.
  constexpr double slow_ratio = 0.9;
  std::vector<double> others = rates_.at(key).values;
  others.erase(std::find(others.begin(), others.end(), rate));
  if (others.empty()) return std::nullopt;
  const double usual = summarise_samples(std::move(others)).median;
  return rate * (1 + spread) < slow_ratio * usual ? std::optional(usual) : std::nullopt;
}

}  // namespace clproof
