#include "checks/worker.hpp"

#include <clproof/error.hpp>
#include "checks/child.hpp"
#include "checks/messages.hpp"
#include "checks/suites.hpp"

#include <optional>

namespace clproof {
namespace {

void obey(const Order& order, const Context& context, const Suites& suites, LineSocket& socket) {
  const Bench bench{
      context,
      {.flags = order.flags, .cache_directory = {}, .tuning_directory = {}},
      order.passes,
      [&](std::uint64_t launch, double fraction) {
        socket.send(encode(Note{Note::Kind::heartbeat, {.clue = {launch}}, fraction}));
      }};
  const BuiltCases run = suites.of(order.cases.at(0)).build(order.cases, bench);
  socket.send(encode(Note{Note::Kind::built}));
  for (std::size_t index = order.first; index < order.cases.size(); ++index) {
    socket.send(encode(Note{Note::Kind::result, run(order.cases[index])}));
  }
}

}  // namespace

void serve_checks() {
  LineSocket socket = socket_to_parent();
  const Suites suites;
  std::optional<Context> context;
  const auto report_fault = [&](CaseStatus status, const std::string& detail) {
    socket.send(encode(Note{Note::Kind::fault, {.status = status, .detail = detail}}));
  };
  try {
    while (const auto line = socket.receive(std::chrono::hours(24))) {
      const Order order = decode_order(*line);
      if (!context)
        context.emplace(
            choose_devices({.platform = order.platform, .device = order.device}).front());
      obey(order, *context, suites, socket);
    }
  } catch (const OpenClError& error) {
    // On a GPU, a kernel that faults shows as an error from the next call.
    const bool building = error.call() == "clBuildProgram";
    constexpr std::size_t longest_log = 2000;
    report_fault(building ? CaseStatus::fail : CaseStatus::crash,
                 error.what() + (building ? ": " + error.build_log().substr(0, longest_log) : ""));
  } catch (const std::exception& error) {
    report_fault(CaseStatus::fail, error.what());
  }
}

}  // namespace clproof
