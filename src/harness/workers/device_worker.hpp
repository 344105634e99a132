#pragma once

#include "harness/workers/isolated_worker.hpp"

#include <chrono>
#include <functional>
#include <optional>
#include <stop_token>
#include <thread>

namespace clproof {

/// A device's worker process, on this host or another. It takes one request at a time, and never
/// makes its caller wait, so that one thread can keep many devices busy.
class DeviceWorker {
 public:
  virtual ~DeviceWorker() = default;
  /// The worker may be silent for `timeout` seconds.
  virtual void send(const Request& request, double timeout) = 0;
  /// An event, the result or a fault, if one has come. No request may follow a fault.
  virtual std::optional<Response> poll() = 0;
};

/// A worker on this host. It starts its process at once, and never another.
class LocalWorker : public DeviceWorker {
 public:
  explicit LocalWorker(std::vector<std::string> command) : worker_(std::move(command)) {
    worker_.start();
  }

  void send(const Request& request, double timeout) override {
    worker_.send(request, {timeout, timeout});
  }
  std::optional<Response> poll() override { return worker_.poll({}); }

 private:
  IsolatedWorker worker_;
};

/// Calls `poll` until it returns true, and returns false if it is stopped first. It sleeps between
/// calls, so that waiting leaves the cores to a CPU device.
inline bool poll_until(const std::function<bool()>& poll, const std::stop_token& stop = {}) {
  for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
    if (poll()) return true;
  }
  return false;
}

}  // namespace clproof
