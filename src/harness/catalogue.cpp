#include "harness/catalogue.hpp"

#include "core/base/lists.hpp"

namespace clproof {

Catalogue& Catalogue::operator+=(const Catalogue& other) {
  append(suites, other.suites);
  append(benchmarks, other.benchmarks);
  append(tunables, other.tunables);
  append(services, other.services);
  return *this;
}

std::vector<Tunable> Catalogue::tunables_for(const DeviceInfo& device) const {
  std::vector<Tunable> all;
  for (const auto& list : tunables) append(all, list(device));
  return all;
}

}  // namespace clproof
