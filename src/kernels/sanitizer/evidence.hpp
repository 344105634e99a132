#pragma once

#include "kernels/sanitizer/launcher.hpp"

namespace clproof::kernels::sanitizer {

/// All that the passes of the reporting build found.
class Evidence {
 public:
  /// Makes as many of the passes as have anything to find.
  Evidence(const Instrumented& kernel, Launcher& launcher);

  /// The example of a kind of fault at a site, or null.
  const clp_example* fault(std::size_t site, unsigned kind) const;
  /// The access of the lowest or the highest work-item to a watched cell at a site, or null.
  const clp_example* access(std::size_t watch, std::size_t site, bool highest) const;

  /// The first moments at which there were races, in order.
  const std::vector<clp_moment>& watched() const { return watched_; }
  const clp_summary& summary() const { return summary_; }

 private:
  void make_pass(unsigned pass);
  bool aim_at_origins();
  void choose_watched();

  Launcher& launcher_;
  std::size_t sites_;
  /// What the device works on, and the best example so far in each place.
  std::vector<clp_example> current_;
  std::vector<clp_example> kept_;
  std::vector<clp_moment> watched_;
  clp_summary summary_{};
};

bool operator==(const clp_moment& a, const clp_moment& b);

}  // namespace clproof::kernels::sanitizer
