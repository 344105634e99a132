#include "fleet.hpp"

#include "common/console.hpp"
#include "core/base/text.hpp"
#include "exchange.hpp"

#include <fmt/core.h>

#include <map>
#include <span>
#include <thread>
#include <utility>

namespace clproof::fleet {
namespace {

// The leader sends this, and a follower sends it back.
const char* const ping_message = "ping";

Fault fault_of_lost_rank(const Exchange& exchange) {
  return {Fault::Kind::timeout,
          fmt::format("the rank itself gave no answer in {:g} s, so it is stopped or cut off",
                      exchange.timeout())};
}

class RemoteWorker : public DeviceWorker {
 public:
  RemoteWorker(Exchange& exchange, int rank) : exchange_(exchange), rank_(rank) {}

  void send(const Request& request, double timeout) override {
    exchange_.send(rank_, {{"request", request}, {"timeout", timeout}});
  }

  std::optional<Response> poll() override {
    if (const auto reply = exchange_.receive(rank_)) return reply->get<Response>();
    if (!exchange_.has_lost(rank_)) return std::nullopt;
    return Response{Response::Kind::fault, fault_of_lost_rank(exchange_)};
  }

 private:
  Exchange& exchange_;
  int rank_;
};

}  // namespace

Fleet::Fleet(Exchange& exchange, DeviceWorker& own_worker, FleetSettings& parsed,
             std::stop_token stop)
    : settings(parsed), exchange_(exchange), stop_(std::move(stop)) {
  exchange.set_timeout(settings.timeout);
  for (const auto& [host, local_rank] : exchange.locations()) {
    const auto rank = static_cast<int>(members.size());
    if (rank > 0) remote_workers_.push_back(std::make_unique<RemoteWorker>(exchange, rank));
    members.push_back(
        {rank, local_rank, host.data(), rank > 0 ? remote_workers_.back().get() : &own_worker});
  }
}

void Fleet::assign_devices(bool fp64) {
  const BuildOptions& build = settings.flags.build;
  const auto job_for = [&](const Member& member) {
    return OpenDeviceJob{.choice = settings.flags.choice,
                         .fp64 = fp64,
                         .may_fall_back = settings.command != "soak",
                         .local_rank = member.local_rank,
                         .flags = build.flags,
                         .use_cache = !build.cache_directory.empty(),
                         .use_tuning = !build.tuning_directory.empty()};
  };
  std::map<std::string, std::size_t> ranks_on_host;
  for (const Member& member : members) ++ranks_on_host[member.host];
  const auto take = [&](Member& member, const OpenedDevice& opened) {
    // MPI may shorten the host's name, and a report must have only one form of it.
    member.device.emplace(opened.device).host = member.host;
    if (member.local_rank == 0 && ranks_on_host[member.host] < opened.devices_on_host &&
        settings.command != "mandelbrot") {
      warn(fmt::format("{} has {} but {}, so some are not tested", member.host,
                       count_of(opened.devices_on_host, "device"),
                       count_of(ranks_on_host[member.host], "rank")));
    }
  };
  try {
    run_on_all<OpenDeviceJob>(job_for, take);
  } catch (const Cancelled&) {
    for (Member& member : members) {
      if (!member.device && member.is_healthy())
        member.fault = {Fault::Kind::unavailable, "it named no device before the interruption"};
    }
  }
}

void Fleet::ping_ranks() {
  // After an interruption, the launcher allows only a moment to report.
  if (is_interrupted()) return;
  const std::span followers = std::span(members).subspan(1);
  for (const Member& member : followers) exchange_.send(member.rank, ping_message);
  for (Member& member : followers) {
    const auto is_lost = [&] { return exchange_.has_lost(member.rank); };
    poll_until([&] { return is_lost() || exchange_.receive(member.rank) == ping_message; });
    if (is_lost() && member.is_healthy()) member.fault = fault_of_lost_rank(exchange_);
  }
}

void Fleet::add_json(Report& report) const {
  for (const Member& member : members) report.json["ranks"].push_back(rank_json(member));
  report.json["seconds"] = stopwatch_.seconds();
}

Exit Fleet::finish(Report& report, Exit code, bool has_spares) const {
  Tally ranks;
  for (const Member& member : members) {
    if (!member.fault) {
      ranks.add(ResultStatus::pass);
      continue;
    }
    report.print(fault_line(member) + '\n');
    if (!has_spares || member.fault->kind != Fault::Kind::unavailable) ranks.add(*member.fault);
  }
  code = worse_of(code, exit_for(ranks.conclusion()));
  add_json(report);
  if (is_interrupted()) report.json["interrupted"] = true;
  report.json["passed"] = code == Exit::done && !is_interrupted();
  const char* heading = has_spares ? "Done:" : "Passed!";
  if (code != Exit::done) heading = "Failed:";
  if (code == Exit::unavailable && ranks.passed == members.size()) heading = "Not verified:";
  if (is_interrupted()) heading = "Interrupted:";
  report.print(fmt::format("{} {} of {} answered, in {:.1f} s.\n", heading, ranks.passed,
                           count_of(members.size(), "rank"), stopwatch_.seconds()));
  return report.finish(code);
}

void follow(Exchange& exchange, DeviceWorker& worker, const std::stop_token& stop) {
  // The leader decides when to end, because a launcher kills all ranks once one has gone.
  const std::stop_callback tell_leader(stop, [&] { exchange.interrupt_peers(); });
  bool working = false;
  poll_until([&] {
    if (const std::optional<nlohmann::json> message = exchange.receive(0)) {
      working = *message != ping_message;
      if (working) worker.send(message->at("request"), message->at("timeout"));
      if (!working) exchange.send(0, ping_message);
    }
    if (const std::optional<Response> response = working ? worker.poll() : std::nullopt) {
      working = response->kind == Response::Kind::event;
      exchange.send(0, *response);
    }
    return exchange.is_closing(0) || exchange.has_lost(0);
  });
  if (!exchange.has_lost(0)) return;
  // Rank 1 says so and aborts the job. The others wait, in case it is lost too.
  if (exchange.rank() > 1) std::this_thread::sleep_for(std::chrono::seconds(5));
  warn("rank 0: " + fault_of_lost_rank(exchange).detail);
}

}  // namespace clproof::fleet
