#include "common/console.hpp"
#include "fleet.hpp"

namespace clproof::fleet {

Exit run_soak(Fleet& fleet, Report& report) {
  soak::SoakCommand& command = fleet.settings.soak_command;
  command.prepare(fleet.settings.flags, fleet.settings.timeout);
  fleet.assign_devices();
  soak::Cluster cluster;
  for (const Member& member : fleet.members) {
    cluster.device_counts[member.host] += member.device ? 1 : 0;
    if (member.device) {
      cluster.members.push_back({member.worker, *member.device, member.rank});
    } else if (member.fault) {
      cluster.absences.push_back({member.fault->kind, fault_line(member)});
      if (!fleet.settings.flags.quiet) warn(fault_line(member));
    }
  }
  soak::SoakResults results = command.run(cluster, fleet.stop());

  fleet.ping_ranks();
  for (const soak::DeviceResult& device : results.devices) {
    Member& member = fleet.members.at(device.rank.value_or(0));
    if (const std::optional<Fault> fault = device.fault()) {
      member.fault = fault;
    } else if (member.fault) {
      results.absences.push_back({member.fault->kind, fault_line(member)});
    }
  }
  fleet.add_json(report);
  return command.finish(results, report);
}

}  // namespace clproof::fleet
