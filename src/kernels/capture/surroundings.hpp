#pragma once

#include "kernels/capture/capture.hpp"

namespace clproof::kernels::capture {

/// What a program needs around it to be captured.
struct Surroundings {
  /// It may add files to the capture's `folder`.
  Surroundings(const CaptureRequest& request, const std::filesystem::path& folder);

  Settings settings;
  /// The program's whole environment, as NAME=VALUE.
  std::vector<std::string> variables;
};

}  // namespace clproof::kernels::capture
