#pragma once

#include "navigator.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <optional>
#include <thread>

namespace clproof::viewer {

/// Looks for the minibrot at a place in a view, on a thread of its own. Destroying it cancels that.
class MinibrotFinder {
 public:
  MinibrotFinder(View view, Pixel at) : view_(std::move(view)) {
    std::packaged_task<std::optional<Minibrot>(std::stop_token)> search(
        [this, at](const std::stop_token& stop) {
          const auto progress = [this](std::uint64_t done, std::uint64_t total) {
            progress_ = static_cast<double>(done) / static_cast<double>(total);
          };
          return minibrot_near(view_, at, {stop, progress});
        });
    found_ = search.get_future();
    thread_ = std::jthread(std::move(search));
  }

  const View& view() const { return view_; }
  /// The fraction of the current pass that is done.
  double progress() const { return progress_; }
  bool is_done() const {
    return found_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  }
  /// Call it once the search is done. Throws as `find_minibrot` does.
  std::optional<Minibrot> take() { return found_.get(); }

 private:
  static constexpr double first_side_pixels = 24;

  // A framed minibrot's body lies within about a quarter of the shorter side from its nucleus.
  static bool covers(const Minibrot& minibrot, const ExactPoint& point) {
    const View& frame = minibrot.view;
    return std::abs(Geometry(frame).offset_of(point)) < std::min(frame.width, frame.height) / 4.0;
  }

  // It looks close by first. Failing that, the pointer may be in the body of a large one.
  static std::optional<Minibrot> minibrot_near(const View& view, Pixel at, const Control& control) {
    const Geometry geometry(view);
    const ExactPoint point = geometry.point(at.real(), at.imag());
    const double first = std::min(first_side_pixels / std::min(view.width, view.height), 1.0);
    std::optional<Minibrot> nearest;
    for (int doublings = 0; std::ldexp(first, doublings) < 2; ++doublings) {
      const mpq_class size = geometry.step * view.width * mpq_class(std::ldexp(first, doublings));
      const std::optional<Minibrot> found = find_minibrot(recentred(view, point, size), control);
      if (found && (doublings == 0 || covers(*found, point))) return found;
      if (!nearest) nearest = found;
    }
    return nearest;
  }

  View view_;
  std::atomic<double> progress_ = 0;
  std::future<std::optional<Minibrot>> found_;
  std::jthread thread_;
};

}  // namespace clproof::viewer
