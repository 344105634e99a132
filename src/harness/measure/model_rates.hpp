#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace clproof {

/// The rates of many devices, so that each can be compared with others of its model.
class ModelRates {
 public:
  /// The names of a device and of a benchmark or load.
  using Key = std::pair<std::string, std::string>;
  struct Rates {
    std::string unit;
    std::vector<double> values;
  };

  void add(const Key& key, double rate, const std::string& unit);
  const std::map<Key, Rates>& all() const { return rates_; }

  std::optional<double> median(const Key& key) const;
  /// The median of the other devices, if `rate` is under it by more than healthy devices differ
  /// and than its own `spread` can explain. `rate` must have been added.
  std::optional<double> rate_of_faster_peers(const Key& key, double rate, double spread = 0) const;

 private:
  std::map<Key, Rates> rates_;
};

}  // namespace clproof
