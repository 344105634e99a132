#include "harness/catalogue.hpp"

#include "core/base/lists.hpp"

namespace clproof {

Catalogue& Catalogue::operator+=(const Catalogue& other) {
  append(suites, other.suites);
  append(benchmarks, other.benchmarks);
  append(tunables, other.tunables);
  append(services, other.services);
  if (other.user_kernels.build_case != nullptr) user_kernels = other.user_kernels;
  return *this;
}

std::vector<Tunable> Catalogue::tunables_for(const DeviceInfo& device) const {
  std::vector<Tunable> all;
  for (const auto& list : tunables) append(all, list(device));
  return all;
}

void serve(Server& server, const Catalogue& catalogue) {
  serve_checks(server, catalogue);
  serve_benchmarks(server, catalogue);
  serve_tuning(server, catalogue);
  for (const auto& service : catalogue.services) service(server);
}

}  // namespace clproof
