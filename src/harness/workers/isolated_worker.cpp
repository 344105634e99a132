#include "harness/workers/isolated_worker.hpp"

#include <clproof/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <csignal>

namespace clproof {
namespace {

// The host's own work is not what a timeout is set for.
constexpr double host_timeout = 600;

}  // namespace

void IsolatedWorker::start() {
  if (!outputs_ && !shows_worker_output) outputs_ = Child::Outputs();
  if (!child_) channel_ = Channel(child_.emplace(command_, outputs_, stack_bytes).socket());
}

void IsolatedWorker::send(const Request& request, const Timeouts& timeouts) {
  start();
  timeouts_ = timeouts;
  phase_ = Phase::build;
  has_launched_ = false;
  stage_ = {};
  silence_.reset();
  channel_.send(request);
}

std::optional<Response> IsolatedWorker::poll(std::chrono::milliseconds wait) {
  if (const std::optional<nlohmann::json> message = channel_.receive(wait)) {
    silence_.reset();
    try {
      auto response = message->get<Response>();
      if (response.kind == Response::Kind::fault) return fail(response.body.get<Fault>());
      if (response.kind == Response::Kind::stage) {
        response.body.get_to(stage_);
        return std::nullopt;
      }
      if (response.kind != Response::Kind::heartbeat) return response;
      response.body.get_to(phase_);
      has_launched_ |= phase_ == Phase::first_launch || phase_ == Phase::launch;
      return std::nullopt;
    } catch (const nlohmann::json::exception&) {
      return fail(Fault::Kind::crash, "the process sent a garbled message");
    }
  }
  if (channel_.closed()) return fail_on_exit();
  double limit = phase_ == Phase::launch ? timeouts_.launch : timeouts_.build;
  if (phase_ == Phase::host) limit = std::max(limit, host_timeout);
  if (silence_.seconds() < limit) return std::nullopt;
  return fail(phase_ == Phase::host ? Fault::Kind::internal : Fault::Kind::timeout,
              fmt::format("no answer in {:g} s", limit));
}

Response IsolatedWorker::wait(const std::stop_token& stop, const EventHandler& on_event) {
  while (true) {
    std::optional<Response> response = poll(std::chrono::milliseconds(50));
    if (stop.stop_requested()) {
      reset();
      throw Cancelled();
    }
    if (response && response->kind != Response::Kind::event) return *std::move(response);
    if (response && on_event) on_event(response->body);
  }
}

void IsolatedWorker::reset() { child_.reset(); }

Response IsolatedWorker::fail(Fault fault) {
  reset();
  fault.phase = phase_;
  if (fault.kind != Fault::Kind::bad_input) fault.stage = stage_.first;
  if (fault.stage != JobStage::none) fault.detail += ", " + stage_.second;
  return {Response::Kind::fault, fault};
}

Response IsolatedWorker::fail_on_exit() {
  const Child::Ending ending = child_.value().end();
  if (ending.code == 127) return fail(Fault::Kind::internal, "a worker process could not start");
  // On a CPU, a kernel's stray write can bring down the host's code after it. A kill comes from
  // outside.
  const bool ours = phase_ == Phase::host && !has_launched_ && ending.code != 128 + SIGKILL;
  return fail({.kind = ours ? Fault::Kind::internal : Fault::Kind::crash,
               .detail = ending.text,
               .signal = ending.signal});
}

}  // namespace clproof
