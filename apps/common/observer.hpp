#pragma once

#include "common/console.hpp"
#include "harness/observer.hpp"

#include <memory>
#include <stop_token>
#include <string>

namespace clproof {

/// Shows a library call's progress and warnings on standard error.
class ConsoleObserver : public Observer {
 public:
  /// `logged` is as for ProgressLine.
  ConsoleObserver(std::stop_token token, bool quiet, bool logged) {
    stop = std::move(token);
    on_warning = warn;
    on_progress = [this, quiet, logged](const Progress& progress) {
      constexpr std::uint64_t steps = 1'000'000;
      if (stage_ != progress.stage)
        line_ = std::make_unique<ProgressLine>(stage_ = progress.stage, quiet, logged);
      line_->set_detail(std::string(progress.detail));
      line_->update(static_cast<std::uint64_t>(progress.fraction * steps), steps);
    };
  }

  /// Call it before printing anything else.
  void clear() {
    if (line_) line_->clear();
  }

 private:
  std::string stage_;
  std::unique_ptr<ProgressLine> line_;
};

}  // namespace clproof
