#pragma once

#include "harness/workers/isolated_worker.hpp"

#include <optional>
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

/// It starts its process at once, and never another.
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

/// Sleeps for a moment between polls, so that waiting leaves the cores to a CPU device.
inline void doze() { std::this_thread::sleep_for(std::chrono::milliseconds(2)); }

}  // namespace clproof
