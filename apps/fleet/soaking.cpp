#include "commands.hpp"
#include "common/fault_exit.hpp"

#include <map>

namespace clproof {

Exit soak_fleet(Fleet& fleet, Report& report) {
  SoakCommand& soak = fleet.settings.soak;
  soak.prepare(fleet.settings.flags, fleet.settings.timeout);
  fleet.introduce();
  std::map<std::string, std::size_t> devices_by_host;
  for (const Member& member : fleet.members) {
    devices_by_host[member.location.host] += member.device ? 1 : 0;
    if (member.device) soak.add_device(*member.worker, *member.device, member.rank);
  }
  for (const auto& [host, devices] : devices_by_host) soak.add_host(host, devices);
  soak.run(fleet.stop());

  fleet.call_roll();
  std::map<int, Fault> stoppages;
  for (const SoakRecord& record : soak.records()) {
    if (const Stoppage* stoppage = record.stoppage())
      stoppages[record.rank.value()] = stoppage->fault;
  }
  Exit code = Exit::done;
  for (Member& member : fleet.members) {
    if (stoppages.contains(member.rank)) {
      member.fault = stoppages[member.rank];
    } else if (member.fault) {
      soak.add_absence(member.fault_line());
      code = worse_of(code, exit_for(*member.fault));
    }
  }
  code = worse_of(code, soak.conclude(report));
  fleet.add_ranks(report);
  return code;
}

}  // namespace clproof
