#include "soak/baseline.hpp"

#include <clproof/error.hpp>
#include "core/base/text.hpp"
#include "harness/saved_report.hpp"

#include <fmt/core.h>

namespace clproof::soak {

Baseline::Baseline(const std::filesystem::path& path) {
  read_saved_report(path, "soak", [&](const nlohmann::json& report) {
    for (const nlohmann::json& entry : report.at("soaks")) {
      const std::string model =
          report.at("devices").at(entry.at("device").get<std::size_t>()).at("name");
      for (const nlohmann::json& load : entry.at("loads")) {
        if (load.at("status") != "pass" || !load.contains("per_second")) continue;
        const double rate = load.at("per_second");
        if (rate <= 0) throw InputError("has a rate that is not possible");
        rates_.add({model, load.at("name")}, rate, load.value("unit", ""));
      }
    }
    if (rates_.all().empty())
      throw InputError("has no load that passed; save the report of a sound device");
  });
}

void Baseline::set_floors(DeviceResult& device, double fraction) const {
  for (LoadResult& load : device.loads) {
    if (load.passes == 0) continue;
    if (const std::optional<double> rate = rates_.median({device.info.name, load.name})) {
      load.floor = fraction * *rate;
    } else if (device.baseline_failure.empty()) {
      device.baseline_failure = fmt::format("the baseline has no {} rate for a device named {}",
                                            load.name, quote(device.info.name));
    }
  }
}

}  // namespace clproof::soak
