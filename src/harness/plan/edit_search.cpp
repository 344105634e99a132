#include "harness/plan/edit_search.hpp"

#include <clproof/error.hpp>

#include <algorithm>

namespace clproof {

// It takes twice as many sites after each success. After a miss, it finds the site to blame by
// halving.
bool EditSearch::apply(const Step& step) {
  bool changed = false;
  std::size_t first = 0;
  std::size_t count = 1;
  // If not 0, the fault needs one of this many sites from `first` on.
  std::size_t suspects = 0;
  try {
    while (!is_cancelled_ && has_time_()) {
      Sites sites{first, suspects > 0 ? (suspects + 1) / 2 : count};
      const bool is_kept = step(sites);
      if (sites.seen <= first) break;
      const std::size_t taken = std::min(sites.count, sites.seen - first);
      changed |= is_kept;
      if (is_kept) {
        count = suspects > 0 ? 1 : 2 * taken;
        suspects -= std::min(suspects, taken);
      } else if (taken > 1) {
        suspects = taken;
      } else {
        ++first;
        count = 1;
        suspects = 0;
      }
    }
  } catch (const Cancelled&) {
    is_cancelled_ = true;
  }
  return changed;
}

}  // namespace clproof
