#include "soak.hpp"

#include "core/base/text.hpp"
#include "devices.hpp"
#include "observer.hpp"
#include "soak/soak.hpp"
#include "text.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <variant>

namespace nb = nanobind;

namespace clproof::soak {
namespace {

// Each tuple has the fields of a class in clproof/_soak.py, in order.

nb::list python_lines(const std::vector<std::string>& lines) {
  nb::list list;
  for (const std::string& line : lines) list.append(python_text(line));
  return list;
}

nb::tuple load_fields(const LoadResult& load) {
  nb::list samples;
  for (const RateSample& sample : load.history.samples())
    samples.append(nb::make_tuple(sample.seconds, sample.rate));
  nb::list errors;
  for (const auto& [when, finding] : load.errors) {
    errors.append(nb::make_tuple(name_of(finding.kind), when.seconds, describe(finding),
                                 finding.address, finding.work_item));
  }
  if (const std::optional<TimedFault>& ending = load.ending) {
    errors.append(nb::make_tuple(name_of(ending->fault.kind), ending->when.seconds,
                                 python_text(ending->fault.detail)));
  }
  return nb::make_tuple(name_of(load.status()), load.passes, load.wrong_passes, load.unit,
                        load.rate(), load.floor, samples, errors);
}

nb::tuple report_fields(const SoakResults& results) {
  std::vector<std::string> failures;
  nb::list devices;
  for (const DeviceResult& device : results.devices) {
    for (const std::string& line : device.failures())
      failures.push_back(device.label() + ": " + line);
    nb::dict loads;
    for (const LoadResult& load : device.loads) loads[load.name.c_str()] = load_fields(load);
    devices.append(nb::make_tuple(device_fields(device.info), device.passed(), device.seconds,
                                  device.covered_bytes, python_lines(device.failures()),
                                  python_lines(device.warnings()), loads));
  }
  for (const Fault& absence : results.absences) failures.push_back(absence.detail);
  for (const HostCount& count : results.hosts) {
    if (!count.passed()) failures.push_back(count.text());
  }
  return nb::make_tuple(results.passed(), results.seed, python_lines(failures), devices);
}

/// A kind of device, or the platform and index of one.
using DeviceKeyword = std::variant<std::string, std::pair<std::size_t, std::size_t>>;

DeviceChoice choice_of(const DeviceKeyword& device) {
  if (const auto* kind = std::get_if<std::string>(&device))
    return {static_cast<DeviceChoice::Kind>(one_of(*kind, {"best", "cpu", "gpu", "all"}))};
  const auto [platform, index] = std::get<1>(device);
  return {.platform = platform, .device = index};
}

nb::tuple run_soak(const std::vector<std::string>& loads, double duration,
                   const DeviceKeyword& device, std::optional<std::uint64_t> memory_bytes,
                   std::optional<double> memory_fraction, std::optional<std::uint64_t> seed,
                   std::optional<std::size_t> expected_devices,
                   const std::optional<nb::bytes>& baseline, std::optional<double> floor,
                   double timeout, nb::handle progress) {
  SoakRequest request{.duration = duration,
                      .memory_fraction = memory_fraction,
                      .memory_bytes = memory_bytes,
                      .expected_devices = expected_devices,
                      .timeout = timeout};
  request.loads = select_loads(loads);
  request.worker_command = kernels::installed_worker_command();
  if (seed) request.seed = *seed;
  if (baseline) request.baseline = read_baseline(baseline->c_str());
  if (floor) request.floor = *floor;
  SoakResults results;
  const bool interrupted = run_observed(progress, [&](const Observer& observer) {
    results = soak(request, choice_of(device), observer);
  });
  return nb::make_tuple(report_fields(results), interrupted);
}

}  // namespace

void define_soak(nb::module_& module) {
  const auto optional = nb::arg().none();
  module.def("soak", run_soak, nb::arg(), nb::arg(), nb::arg(), optional, optional, optional,
             optional, optional, optional, nb::arg(), optional);
}

}  // namespace clproof::soak
