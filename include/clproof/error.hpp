#pragma once

#include <clproof/api.hpp>

#include <stdexcept>
#include <string>

namespace clproof {

/// The base of everything that clproof throws. `what()` is one line.
class CLPROOF_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A bad argument or input file.
class CLPROOF_API InputError : public Error {
 public:
  using Error::Error;
};

/// A file could not be written.
class CLPROOF_API OutputError : public Error {
 public:
  using Error::Error;
};

/// There is no driver, no such device, or the device lacks a feature.
class CLPROOF_API UnavailableError : public Error {
 public:
  using Error::Error;
};

/// The caller asked a job to stop.
class CLPROOF_API Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

/// An OpenCL call or command failed. For a build, `what()` ends with the log's first error.
class CLPROOF_API OpenClError : public Error {
 public:
  OpenClError(int code, std::string call, std::string device, std::string build_log = {});
  /// The same error, with its cause at the end of `what()`.
  OpenClError(const OpenClError& error, const std::string& cause);

  int code() const { return code_; }
  const std::string& call() const { return call_; }
  const std::string& device() const { return device_; }
  const std::string& build_log() const { return build_log_; }

 private:
  int code_;
  std::string call_;
  std::string device_;
  std::string build_log_;
};

/// The name of an OpenCL status, such as "CL_OUT_OF_RESOURCES".
CLPROOF_API std::string error_name(int code);

}  // namespace clproof
