#include "members.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <array>

namespace clproof {

std::string Member::label() const {
  return printable(
      fmt::format("{}, rank {}{}", location.host, rank,
                  device ? fmt::format(", device {} ({})", device->index, device->name) : ""));
}

void introduce(std::vector<Member>& members, const FleetSettings& settings, bool fp64) {
  const BuildOptions& build = settings.flags.build;
  for (Member& member : members) member.timeout = settings.timeout;
  ask_all<IntroduceJob>(
      members,
      [&](const Member& member) {
        return IntroduceJob{.choice = settings.flags.choice,
                            .fp64 = fp64,
                            .place = member.location.place,
                            .flags = build.flags,
                            .use_cache = !build.cache_directory.empty(),
                            .use_tuning = !build.tuning_directory.empty()};
      },
      [](Member& member, const DeviceInfo& device) { member.device = device; });
}

Json json_of(const Member& member) {
  Json json{{"rank", member.rank}, {"host", member.location.host}};
  if (member.device) json["device"] = json_of(*member.device);
  json.update(member.results);
  if (!member.fault) return json;
  // In the order of Fault::Kind.
  constexpr std::array names{"crash", "timeout",     "fail",      "fail",
                             "fail",  "unavailable", "bad input", "internal"};
  json["fault"] = names.at(static_cast<std::size_t>(member.fault->kind));
  const bool silent = member.fault->kind == Fault::Kind::timeout;
  json["detail"] =
      member.fault->detail + (silent ? "; if the work is that long, raise --timeout" : "");
  return json;
}

}  // namespace clproof
