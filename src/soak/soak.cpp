#include "soak/soak.hpp"

#include <clproof/error.hpp>
#include "core/base/text.hpp"
#include "core/runtime/identity.hpp"
#include "harness/saved_report.hpp"
#include "soak/device_soak.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

namespace clproof::soak {
namespace {

// Returns false if it was interrupted.
bool run_loads(const SoakRequest& request, const Cluster& cluster, const Observer& observer,
               SoakResults& results) {
  constexpr double seconds_between_updates = 0.1;
  std::size_t errors = 0;
  const DeviceSoak::ErrorHandler on_error = [&](const std::string& line) {
    ++errors;
    observer.on_warning(line);
  };
  std::deque<DeviceSoak> soaks;
  for (const Cluster::Member& member : cluster.members)
    soaks.emplace_back(request, *member.worker, results.devices[soaks.size()], on_error);

  AwakeClock clock;
  double next_update = 0;
  const auto poll = [&] {
    const double seconds = clock.seconds();
    double fraction = 1;
    bool all_ended = true;
    for (DeviceSoak& each : soaks) {
      each.poll(seconds);
      all_ended &= each.has_ended();
      fraction = std::min(fraction, each.fraction_done());
    }
    if (all_ended || seconds < next_update) return all_ended;
    next_update = seconds + seconds_between_updates;
    observer.on_progress(
        {"Soaking", fraction, errors == 0 ? "no errors" : count_of(errors, "error")});
    if (request.on_update) request.on_update(results);
    return false;
  };
  return poll_until(poll, observer.stop);
}

// A device fails if the baseline has no rate for its model, because any rate would pass.
void set_floors(DeviceResult& device, const ModelRates& baseline, double fraction) {
  for (LoadResult& load : device.loads) {
    if (load.passes == 0) continue;
    if (const std::optional<double> rate = baseline.median({device.info.name, load.name})) {
      load.floor = fraction * *rate;
    } else if (device.baseline_failure.empty()) {
      device.baseline_failure = fmt::format("the baseline has no {} rate for a device named {}",
                                            load.name, quote(device.info.name));
    }
  }
}

void compare_rates(const SoakRequest& request, SoakResults& results) {
  const ModelRates rates = results.rates();
  for (DeviceResult& device : results.devices) {
    if (request.baseline) set_floors(device, *request.baseline, request.floor);
    for (LoadResult& load : device.loads) {
      if (const std::optional<double> rate = load.rate())
        load.peer_rate = rates.rate_of_faster_peers({device.info.name, load.name}, *rate);
    }
  }
}

}  // namespace

SoakResults soak(const SoakRequest& request, const Cluster& cluster, const Observer& observer) {
  SoakResults results{
      .seed = request.seed, .duration = request.duration, .absences = cluster.absences};
  if (request.baseline) results.floor = request.floor;
  for (const auto& [host, count] : cluster.device_counts)
    results.hosts.push_back({host, count, request.expected_devices});
  for (const Cluster::Member& member : cluster.members)
    results.devices.push_back({member.device, member.rank});

  results.interrupted = !run_loads(request, cluster, observer, results);
  compare_rates(request, results);
  for (const DeviceResult& device : results.devices) {
    if (std::none_of(device.loads.begin(), device.loads.end(),
                     [](const LoadResult& load) { return load.skip_reason.empty(); }))
      results.absences.push_back(
          {Fault::Kind::unavailable, device.label() + " can run none of the chosen loads"});
  }
  return results;
}

SoakResults soak(const SoakRequest& request, const DeviceChoice& choice, const Observer& observer) {
  // The worker that lists the devices goes on to soak the first.
  std::deque<LocalWorker> workers;
  LocalWorker& first = workers.emplace_back(request.worker_command);
  first.send(Request::of(ListDevicesJob{choice}), request.timeout);
  std::optional<Response> response;
  poll_until([&] { return (response = first.poll()).has_value(); }, observer.stop);

  Cluster cluster;
  if (!response) {
    cluster.absences.push_back(
        {Fault::Kind::unavailable, "the devices were not listed before the interruption"});
  } else if (const Reply<ListDevicesJob> reply(*response); reply.result) {
    for (const DescribedDevice& device : *reply.result) {
      if (!cluster.members.empty()) workers.emplace_back(request.worker_command);
      cluster.members.push_back({&workers.back(), device.info()});
    }
  } else {
    cluster.absences.push_back({reply.fault.kind, "listing the devices: " + reply.fault.detail});
  }
  cluster.device_counts[host_name()] = cluster.members.size();
  return soak(request, cluster, observer);
}

ModelRates read_baseline(const std::filesystem::path& path) {
  ModelRates rates;
  read_saved_report(path, "soak", [&](const nlohmann::json& report) {
    for (const nlohmann::json& entry : report.at("soaks")) {
      const std::string model =
          report.at("devices").at(entry.at("device").get<std::size_t>()).at("name");
      for (const nlohmann::json& load : entry.at("loads")) {
        if (load.at("status") != "pass" || !load.contains("per_second")) continue;
        const double rate = load.at("per_second");
        if (rate <= 0) throw InputError("has a rate that is not possible");
        rates.add({model, load.at("name")}, rate, load.value("unit", ""));
      }
    }
    if (rates.all().empty())
      throw InputError("has no load that passed; save the report of a sound device");
  });
  return rates;
}

}  // namespace clproof::soak
