#pragma once

#include <clproof/device.hpp>
#include "observer.hpp"

#include <nanobind/ndarray.h>

#include <optional>
#include <span>
#include <utility>
#include <vector>

// What the bindings of the pricer and of the renderer share.

namespace clproof {

template <class T>
using NumpyArray = nanobind::ndarray<T, nanobind::c_contig, nanobind::device::cpu>;

template <class T>
std::span<T> span_of(const std::optional<NumpyArray<T>>& array) {
  return array ? std::span(array->data(), array->size()) : std::span<T>();
}

/// Makes an engine on the devices with these platform and device indices. It is never freed:
/// releasing a driver's objects at exit, or in a forked child, can hang.
template <class Engine>
Engine* immortal(const std::vector<std::pair<std::size_t, std::size_t>>& indices) {
  const WithoutGil released;
  std::vector<Device> devices;
  devices.reserve(indices.size());
  for (const auto& [platform, device] : indices)
    devices.push_back(choose_devices({.platform = platform, .device = device}).front());
  return new Engine(devices);
}

}  // namespace clproof
