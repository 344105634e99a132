#include <clproof/error.hpp>
#include "commands.hpp"
#include "common/measurements.hpp"
#include "common/signals.hpp"
#include "common/soak_command.hpp"
#include "core/runtime/identity.hpp"
#include "harness/workers/device_json.hpp"
#include "harness/workers/server.hpp"

#include <deque>

namespace clproof {
namespace {

/// On a host with a bad card, even this can crash or hang.
struct ListDevicesJob {
  static constexpr const char* name = "list devices";
  using Result = std::vector<DeviceInfo>;

  DeviceChoice choice;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ListDevicesJob, choice)

class Soak {
 public:
  explicit Soak(Arguments& arguments) {
    command_.declare(arguments);
    declare_timeout(arguments, timeout_);
    flags_.declare(arguments, {.no_cache = true});
  }

  Exit run() {
    command_.prepare(flags_, timeout_);
    Report report("soak", flags_, command_.takes_stdout());
    const DeferredInterrupt interrupt;
    // With none, the files are still written, or the last run's would say that all is well.
    const std::vector<DeviceInfo> devices = list_devices(interrupt.stop());
    command_.add_host(host_name(), devices.size());
    std::deque<LocalWorker> workers;
    for (const DeviceInfo& device : devices)
      command_.add_device(workers.emplace_back(worker_command()), device);
    command_.run(interrupt.stop());
    return command_.conclude(report);
  }

 private:
  std::vector<DeviceInfo> list_devices(const std::stop_token& stop) {
    try {
      const Reply reply = IsolatedWorker(worker_command())
                              .call(ListDevicesJob{flags_.choice}, {timeout_, timeout_}, stop);
      if (reply.result) return *reply.result;
      command_.add_absence(reply.fault.kind, "listing the devices: " + reply.fault.detail);
    } catch (const Cancelled&) {
      command_.add_absence(Fault::Kind::unavailable,
                           "the devices were not listed before the interruption");
    }
    return {};
  }

  SoakCommand command_;
  DeviceFlags flags_;
  double timeout_ = default_soak_timeout;
};

}  // namespace

void serve_device_listing(Server& server) {
  server.handle<ListDevicesJob>([](const ListDevicesJob& job) {
    std::vector<DeviceInfo> devices;
    for (const Device& device : DeviceFlags{.choice = job.choice}.devices_without_fallback())
      devices.push_back(device.info());
    return devices;
  });
}

Action soak_command(Arguments& arguments) { return action_of<Soak>(arguments); }

}  // namespace clproof
