#include "harness/workers/server.hpp"

#include <clproof/error.hpp>
#include <clproof/timing.hpp>
#include "core/base/child.hpp"

#include <fcntl.h>

namespace clproof {

Server::Server() : channel_(descriptor_of_parent) {
  // Otherwise a compiler that the driver starts would keep the socket open after a crash.
  if (fcntl(descriptor_of_parent, F_SETFD, FD_CLOEXEC) != 0) {
    throw InputError("this command is only for clproof itself to start");
  }
}

void Server::serve() {
  while (!channel_.closed()) {
    const std::optional<nlohmann::json> message = channel_.receive(std::chrono::hours(1));
    if (!message) continue;
    try {
      const auto request = message->get<Request>();
      channel_.send(Response{Response::Kind::result, handlers_.at(request.job)(request.body)});
    } catch (const std::exception&) {
      // The driver's state is now suspect, so this process is not used again.
      return channel_.send(Response{Response::Kind::fault, fault_of(std::current_exception())});
    }
  }
}

void Server::heartbeat(Phase phase) const {
  channel_.send(Response{Response::Kind::heartbeat, phase});
}

std::function<void()> Server::occasional_heartbeat() const {
  return [this, since = Stopwatch()]() mutable {
    if (since.seconds() < 0.5) return;
    heartbeat(Phase::launch);
    since.reset();
  };
}

void Server::announce_stage(JobStage stage, const std::string& text) {
  in_stage_ = stage != JobStage::none;
  channel_.send(Response{Response::Kind::stage, std::pair(stage, text)});
}

void Server::send_event(const nlohmann::json& event) const {
  channel_.send(Response{Response::Kind::event, event});
}

const Context& Server::context(const DeviceAddress& address) {
  if (!context_ || DeviceAddress::of(context_->device()) != address) {
    context_.emplace(address.open());
  }
  return *context_;
}

}  // namespace clproof
