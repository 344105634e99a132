#include "commands.hpp"
#include "common/report.hpp"
#include "soaking/soak_command.hpp"

namespace clproof {
namespace {

class LocalSoakCommand {
 public:
  explicit LocalSoakCommand(Arguments& arguments) {
    command_.declare(arguments);
    declare_timeout(arguments, timeout_);
    flags_.declare(arguments, {.no_cache = true});
  }

  Exit run() {
    command_.prepare(flags_, timeout_);
    Report report("soak", flags_, command_.takes_stdout());
    const DeferredInterrupt interrupt;
    return command_.finish(command_.run(flags_.choice, interrupt.stop()), report);
  }

 private:
  soak::SoakCommand command_;
  DeviceFlags flags_;
  double timeout_ = soak::SoakRequest().timeout;
};

}  // namespace

Action soak_command(Arguments& arguments) { return action_of<LocalSoakCommand>(arguments); }

}  // namespace clproof
