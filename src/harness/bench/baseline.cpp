#include "harness/bench/baseline.hpp"

#include <clproof/error.hpp>
#include "harness/saved_report.hpp"

namespace clproof {

std::optional<RateChange> EarlierRates::compare(const Measurement& now) const {
  if (!now.passed() || !entries.contains(now.name)) return std::nullopt;
  const auto [rate, spread] = entries.at(now.name);
  return RateChange{change_of(rate, spread, now.rate, now.samples.spread), now.rate / rate};
}

BenchBaseline::BenchBaseline(const std::filesystem::path& path) {
  read_saved_report(path, "bench", [&](const nlohmann::json& report) {
    scale = report.at("scale");
    for (const nlohmann::json& device : report.at("devices"))
      devices.push_back({device.at("name")});
    for (const nlohmann::json& json : report.at("benchmarks")) {
      if (json.at("status") != "pass") continue;
      const EarlierRates::Entry entry{json.at("per_second"), json.at("spread")};
      if (!(entry.rate > 0 && entry.spread >= 0))
        throw InputError("has a rate or spread that is not possible");
      const std::size_t device = json.at("device");
      if (device >= devices.size())
        throw InputError("has a benchmark of a device that it does not list");
      devices[device].entries[json.at("name")] = entry;
    }
  });
}

bool BenchBaseline::has_any_of(const std::vector<Benchmark>& benchmarks) const {
  for (const EarlierRates& device : devices) {
    for (const Benchmark& benchmark : benchmarks) {
      if (device.entries.contains(benchmark.name)) return true;
    }
  }
  return false;
}

}  // namespace clproof
