#pragma once

#include "isolation/isolated_worker.hpp"

#include <optional>

namespace clproof {

/// A rank's device, which takes one request at a time.
class DeviceWorker {
 public:
  virtual ~DeviceWorker() = default;
  /// The worker may be silent for `timeout` seconds.
  virtual void send(const Request& request, double timeout) = 0;
  /// The result or fault, if it has come. It does not wait.
  virtual std::optional<Response> poll() = 0;
};

/// This rank's device. Only a child process calls the driver, because a rank that crashed would
/// take the whole job with it.
class LocalWorker : public DeviceWorker {
 public:
  LocalWorker();

  void send(const Request& request, double timeout) override {
    worker_.send(request, {timeout, timeout});
  }
  std::optional<Response> poll() override { return worker_.poll({}); }
  Response wait() { return worker_.wait(); }

 private:
  IsolatedWorker worker_;
};

/// Sleeps for a moment between polls, so that waiting leaves the cores to a CPU device.
void doze();

}  // namespace clproof
