#include <clproof/device.hpp>
#include <clproof/error.hpp>

#include "core/base/text.hpp"
#include "core/runtime/drivers.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clproof {
namespace {

using Kind = DeviceChoice::Kind;

[[noreturn]] void refuse(const std::string& cause) {
  throw UnavailableError(cause + driver_problems_text() +
                         "; 'clproof devices' lists what there is");
}

std::vector<Device> of_type(std::vector<Device> devices, DeviceType type) {
  std::erase_if(devices, [&](const Device& device) { return device.info().type != type; });
  return devices;
}

std::vector<Device> best_first(const std::vector<Device>& devices) {
  std::vector<Device> sorted;
  for (const DeviceType type : {DeviceType::gpu, DeviceType::cpu, DeviceType::other}) {
    for (const Device& device : of_type(devices, type)) sorted.push_back(device);
  }
  return sorted;
}

bool lacks_fp64(const Device& device) { return !device.info().fp64; }

std::vector<Device> choose(const DeviceChoice& choice, bool fp64) {
  const std::vector<Platform> installed = platforms();
  if (choice.platform && *choice.platform >= installed.size()) {
    refuse(fmt::format("there is no platform {} among the {} installed", *choice.platform,
                       installed.size()));
  }
  std::vector<Device> candidates;
  for (std::size_t index = 0; index < installed.size(); ++index) {
    if (choice.platform.value_or(index) != index) continue;
    for (const Device& device : installed[index].devices) candidates.push_back(device);
  }
  if (choice.kind == Kind::cpu) candidates = of_type(candidates, DeviceType::cpu);
  if (candidates.empty()) {
    refuse(fmt::format("there is no {} device{}", choice.kind == Kind::cpu ? "CPU" : "OpenCL",
                       choice.platform ? fmt::format(" on platform {}", *choice.platform) : ""));
  }

  // A device's number means the same in every job.
  fp64 = fp64 && !choice.device && !std::all_of(candidates.begin(), candidates.end(), lacks_fp64);
  if (fp64) std::erase_if(candidates, lacks_fp64);
  candidates = best_first(candidates);
  if (choice.kind == Kind::all && !choice.device) return candidates;
  const DeviceInfo& best = candidates.front().info();
  std::vector<Device> chosen = installed[best.platform_index].devices;
  const bool typed = choice.kind == Kind::cpu || choice.kind == Kind::gpu;
  if (typed || !choice.device) chosen = of_type(chosen, best.type);
  if (fp64) std::erase_if(chosen, lacks_fp64);
  if (!choice.device) return chosen;
  if (*choice.device >= chosen.size()) {
    const std::string noun = typed ? fmt::format("{} device", name_of(best.type)) : "device";
    refuse(fmt::format("there is no {} {}: platform {} has {}", noun, *choice.device,
                       best.platform_index, count_of(chosen.size(), noun)));
  }
  return {chosen[*choice.device]};
}

}  // namespace

std::vector<Device> choose_devices(const DeviceChoice& choice) { return choose(choice, false); }

std::vector<Device> choose_fp64_devices(const DeviceChoice& choice) { return choose(choice, true); }

}  // namespace clproof
