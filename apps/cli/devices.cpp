#include "commands.hpp"
#include "common/report.hpp"
#include "core/base/text.hpp"
#include "core/runtime/drivers.hpp"
#include "core/runtime/identity.hpp"

#include <fmt/format.h>

namespace clproof {
namespace {

struct AsText {
  std::string operator()(bool value) const { return value ? "yes" : "no"; }
  std::string operator()(std::uint64_t value) const { return std::to_string(value); }
  std::string operator()(const std::string& value) const { return value; }
  template <class T>
  std::string operator()(const std::vector<T>& values) const {
    return values.empty() ? "none" : fmt::format("{}", fmt::join(values, " "));
  }
};

class Devices {
 public:
  explicit Devices(Arguments& arguments) {
    arguments.flag("--all", "Add every property of each device", all_);
    arguments.flag("--json", "Print one JSON object", flags_.json);
  }

  Exit run() {
    Report report("devices", flags_);
    Json& listed = report.json["platforms"] = Json::array();
    for (const Platform& platform : platforms()) {
      report.print(printable(fmt::format("Platform {}: {} ({})", listed.size(), platform.name,
                                         platform.version)) +
                   '\n');
      Json devices = Json::array();
      for (const Device& device : platform.devices) devices.push_back(describe(device, report));
      if (platform.devices.empty()) report.print("  No devices\n");
      listed.push_back({{"index", listed.size()},
                        {"name", platform.name},
                        {"vendor", platform.vendor},
                        {"version", platform.version},
                        {"devices", devices}});
    }
    for (const DriverProblem& problem : driver_problems()) {
      report.print(printable(fmt::format("Unusable: {}: {}", problem.driver, problem.reason)) +
                   '\n');
      report.json["unusable_drivers"].push_back(
          {{"driver", problem.driver}, {"reason", problem.reason}});
    }
    return report.finish();
  }

 private:
  Json describe(const Device& device, const Report& report) const {
    const DeviceInfo& info = device.info();
    report.print(printable(fmt::format("  Device {}: {} ({}, {}, {:.1f} GiB, {}, driver {})",
                                       info.index, info.name, name_of(info.type),
                                       count_of(info.compute_units, "compute unit"),
                                       static_cast<double>(info.global_memory_bytes) / (1U << 30U),
                                       info.fp64 ? "fp64" : "no fp64", info.driver_version)) +
                 '\n');
    if (const std::string card = card_text(info); !card.empty()) report.print("    " + card + '\n');
    Json json = json_of(info);
    for (const Property& property : all_ ? device.properties() : std::vector<Property>{}) {
      report.print(fmt::format("    {:<31}{}\n", property.name,
                               printable(std::visit(AsText(), property.value))));
      std::visit([&](const auto& value) { json["properties"][property.name] = value; },
                 property.value);
    }
    return json;
  }

  DeviceFlags flags_;
  bool all_ = false;
};

}  // namespace

Action devices_command(Arguments& arguments) { return action_of<Devices>(arguments); }

}  // namespace clproof
