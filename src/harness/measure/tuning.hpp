#pragma once

#include <clproof/device.hpp>

#include <cstddef>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clproof {

/// A tuning's numbers by name, as they are stored.
using Settings = std::map<std::string, std::size_t>;

/// One number of a `Tuning`, and the values that it may take.
template <class Tuning>
struct Knob {
  std::string name;
  std::size_t Tuning::*member;
  std::vector<std::size_t> choices;
};

/// The file of a device and driver. docs/formats.md describes it.
std::filesystem::path tuning_path(const std::filesystem::path& directory, const DeviceInfo& device);

/// What is stored for a workload, if anything. A damaged file throws InputError.
Settings stored_settings(const std::filesystem::path& directory, const DeviceInfo& device,
                         const std::string& workload);

/// Replaces one workload's settings, and keeps the others.
void store_settings(const std::filesystem::path& directory, const DeviceInfo& device,
                    const std::string& workload, const Settings& settings);

/// Throws InputError, naming the file, unless `value` is among `choices`.
void require_choice(const std::filesystem::path& file, std::string_view name, std::size_t value,
                    std::span<const std::size_t> choices);

/// `tuning`, with whatever is stored for the workload.
template <class Tuning>
Tuning with_stored(Tuning tuning, const std::vector<Knob<Tuning>>& knobs,
                   const std::filesystem::path& directory, const DeviceInfo& device,
                   const std::string& workload) {
  const Settings settings = stored_settings(directory, device, workload);
  for (const Knob<Tuning>& knob : knobs) {
    const auto found = settings.find(knob.name);
    if (found == settings.end()) continue;
    require_choice(tuning_path(directory, device), knob.name, found->second, knob.choices);
    tuning.*knob.member = found->second;
  }
  return tuning;
}

}  // namespace clproof
