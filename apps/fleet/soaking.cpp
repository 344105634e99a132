#include "commands.hpp"
#include "common/console.hpp"

#include <map>

namespace clproof {

Exit soak_fleet(Fleet& fleet, Report& report) {
  SoakCommand& soak = fleet.settings.soak;
  soak.prepare(fleet.settings.flags, fleet.settings.timeout);
  const auto add_absence = [&](const Member& member) {
    soak.add_absence(member.fault.value().kind, member.fault_line());
  };

  fleet.introduce();
  std::map<std::string, std::size_t> devices_by_host;
  for (const Member& member : fleet.members) {
    devices_by_host[member.location.host] += member.device ? 1 : 0;
    if (member.device) {
      soak.add_device(*member.worker, *member.device, member.rank);
      continue;
    }
    add_absence(member);
    if (!fleet.settings.flags.quiet) warn(member.fault_line());
  }
  for (const auto& [host, devices] : devices_by_host) soak.add_host(host, devices);
  soak.run(fleet.stop());

  fleet.call_roll();
  for (const SoakRecord& record : soak.records()) {
    Member& member = fleet.members.at(record.rank.value());
    if (const Stoppage* stoppage = record.stoppage()) {
      member.fault = stoppage->fault;
    } else if (member.fault) {
      add_absence(member);
    }
  }
  fleet.add_ranks(report);
  return soak.conclude(report);
}

}  // namespace clproof
