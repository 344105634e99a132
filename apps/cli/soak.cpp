#include <clproof/error.hpp>
#include "commands.hpp"
#include "common/measurements.hpp"
#include "common/soak_command.hpp"
#include "runtime/identity.hpp"

#include <deque>

namespace clproof {
namespace {

class Soak {
 public:
  explicit Soak(Arguments& arguments) {
    command_.declare(arguments);
    declare_timeout(arguments, timeout_);
    flags_.declare(arguments);
  }

  Exit run() {
    command_.prepare(flags_, timeout_);
    Report report("soak", flags_, command_.takes_stdout());
    std::vector<Device> devices;
    try {
      devices = flags_.devices_without_fallback();
    } catch (const UnavailableError& error) {
      // The files are still written, or the last run's would say that all is well.
      command_.add_absence(error.what());
    }
    command_.add_host(host_name(), devices.size());
    const DeferredInterrupt interrupt;
    {
      std::deque<LocalWorker> workers;
      for (const Device& device : devices)
        command_.add_device(workers.emplace_back(worker_command()), device.info());
      command_.run(interrupt.stop());
    }
    return report.finish(command_.conclude(report));
  }

 private:
  SoakCommand command_;
  DeviceFlags flags_;
  double timeout_ = default_soak_timeout;
};

}  // namespace

Action soak_command(Arguments& arguments) { return action_of<Soak>(arguments); }

}  // namespace clproof
