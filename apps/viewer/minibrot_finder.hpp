#pragma once

#include "navigator.hpp"

#include <atomic>
#include <future>
#include <optional>
#include <thread>

namespace clproof {

/// Looks for the minibrot at a place in a view, on a thread of its own. Destroying it cancels that.
class Finder {
 public:
  Finder(View view, Pixel at);

  const View& view() const { return view_; }
  /// Of the pass that is running, from 0 to 1.
  double progress() const { return progress_; }
  bool is_done() const;
  /// Once it is done. Throws as `find_minibrot` does.
  std::optional<Minibrot> take() { return found_.get(); }

 private:
  View view_;
  std::atomic<double> progress_ = 0;
  std::future<std::optional<Minibrot>> found_;
  std::jthread thread_;
};

}  // namespace clproof
