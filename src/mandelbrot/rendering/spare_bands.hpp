#pragma once

#include <clproof/mandelbrot.hpp>

#include <mutex>
#include <utility>
#include <vector>

namespace clproof::mandelbrot {

/// Delivered bands, whose memory serves again. New memory would be cleared and faulted in.
class SpareBands {
 public:
  Band take() {
    const std::scoped_lock lock(mutex_);
    if (bands_.empty()) return {};
    Band band = std::move(bands_.back());
    bands_.pop_back();
    return band;
  }

  void put(Band band) {
    const std::scoped_lock lock(mutex_);
    if (bands_.size() < max_kept) bands_.push_back(std::move(band));
  }

 private:
  static constexpr std::size_t max_kept = 3;
  std::mutex mutex_;
  std::vector<Band> bands_;
};

}  // namespace clproof::mandelbrot
