#pragma once

#include <clproof/device.hpp>
#include "harness/workers/fault.hpp"

#include <nlohmann/json.hpp>

#include <optional>
#include <string>

// A job is a struct that converts to and from JSON, with a `name` and a `Result` type.

namespace clproof {

// NOLINTNEXTLINE(bugprone-exception-escape): a false alarm from json's default constructor
struct Request {
  template <class Job>
  static Request of(const Job& job) {
    return {Job::name, job};
  }

  std::string job;
  nlohmann::json body;
};

// NOLINTNEXTLINE(bugprone-exception-escape): a false alarm from json's default constructor
struct Response {
  /// Any number of heartbeats, stages and events come before the one result or fault.
  enum class Kind { heartbeat, event, result, fault, stage };

  Kind kind = Kind::result;
  nlohmann::json body;
};

/// The seconds for which a worker may be silent.
struct Timeouts {
  double launch = 0;
  double build = 0;
};

/// Names a device to another process of the same host.
struct DeviceAddress {
  /// It takes a Device or a DescribedDevice.
  static DeviceAddress of(const auto& device) {
    return {device.info().platform_index, device.info().index};
  }
  Device open() const { return choose_devices({.platform = platform, .device = device}).front(); }
  bool operator==(const DeviceAddress&) const = default;

  std::size_t platform = 0;
  std::size_t device = 0;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fault, kind, detail, phase, stage, call, code, build_log, signal)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, job, body)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Response, kind, body)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timeouts, launch, build)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceAddress, platform, device)

/// How a job ended: with its result, or else with a fault.
template <class Job>
struct Reply {
  explicit Reply(const Response& last) {
    if (last.kind == Response::Kind::fault) {
      last.body.get_to(fault);
    } else {
      last.body.get_to(result.emplace());
    }
  }

  std::optional<typename Job::Result> result;
  Fault fault;
};

}  // namespace clproof
