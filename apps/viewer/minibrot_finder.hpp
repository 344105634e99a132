#pragma once

#include "navigator.hpp"

#include <atomic>
#include <future>
#include <optional>
#include <thread>

namespace clproof::viewer {

/// Looks for the minibrot at a place in a view, on a thread of its own. Destroying it cancels that.
class MinibrotFinder {
 public:
  MinibrotFinder(View view, Pixel at);

  const View& view() const { return view_; }
  /// The fraction of the current pass that is done.
  double progress() const { return progress_; }
  bool is_done() const;
  /// Call it once the search is done. Throws as `find_minibrot` does.
  std::optional<Minibrot> take() { return found_.get(); }

 private:
  View view_;
  std::atomic<double> progress_ = 0;
  std::future<std::optional<Minibrot>> found_;
  std::jthread thread_;
};

}  // namespace clproof::viewer
