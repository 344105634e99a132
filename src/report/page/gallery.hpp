#pragma once

#include <clproof/program.hpp>
#include "harness/measure/verdict.hpp"

#include <string>
#include <vector>

namespace clproof {

class Server;

struct Picture {
  std::string caption;
  /// Empty if the device crashed or failed before the end.
  std::string png;
  double kernel_seconds = 0;
  Verdict verdict;
};

/// Draws a verified picture in each precision that the device has, from a worker process whose
/// command calls `serve_gallery`.
std::vector<Picture> draw_gallery(const std::vector<std::string>& worker_command,
                                  const Device& device, const BuildOptions& build, double timeout);

void serve_gallery(Server& server);

}  // namespace clproof
