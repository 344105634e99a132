#pragma once

#include <clproof/timing.hpp>
#include "auto_settings.hpp"
#include "common/device_flags.hpp"
#include "layers.hpp"

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

namespace clproof::viewer {

/// Renders on a thread of its own, so that input never waits: first coarsely, then in full.
class Painter {
 public:
  /// Work that comes before any frame, and that moving on does not cancel. It gives a line for the
  /// user.
  using BackgroundTask =
      std::function<std::string(RenderEngine&, const ResolvedScene& resolved, const Control&)>;

  struct Status {
    /// The request that was begun last, and the scene that it resolved to.
    std::optional<std::pair<ViewRequest, ResolvedScene>> resolved;
    /// The time taken by the last frame that was finished.
    std::optional<double> frame_seconds;
    bool busy = false;
    /// What the painter is busy with, if that is not drawing.
    std::string progress;
  };

  /// The status, with the layers and the messages that are new since the window last asked.
  struct Updates {
    Status status;
    std::vector<std::shared_ptr<const Layer>> layers;
    std::vector<std::string> messages;
  };

  /// `wake` is called from the other thread whenever there are updates. Throws if there is no
  /// device.
  Painter(RequestedScene start, const DeviceFlags& flags, std::function<void()> wake);
  ~Painter() { close(); }

  const std::vector<Device>& devices() const { return renderer_->devices(); }
  void show(const ViewRequest& request);
  void run(const ViewRequest& request, BackgroundTask task);
  bool has_tasks();
  void cancel_tasks();
  /// Rethrows a failure of the device.
  Updates take_updates();
  /// Cancels any tasks that are left, and gives whether no task failed. Rethrows as
  /// `take_updates` does.
  bool finish();

 private:
  void close();
  void work();
  bool serve_one();
  Control reporting(const std::string& label, const std::stop_token& stop);
  void paint(const ViewRequest& request, const std::stop_token& stop);
  bool recolour(const ResolvedScene& scene);
  void paint_layer(const ResolvedScene& scene, bool keep, const std::stop_token& stop);
  void publish(const std::function<void(Updates&)>& change);

  std::function<void()> wake_;
  bool print_times_;
  std::unique_ptr<RenderEngine> renderer_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<ViewRequest> wanted_;
  /// The request that is being painted.
  std::optional<ViewRequest> begun_;
  std::deque<std::pair<ViewRequest, BackgroundTask>> tasks_;
  std::stop_source frame_stop_;
  std::stop_source task_stop_;
  bool in_task_ = false;
  bool closing_ = false;
  /// Runs while a coarse picture is being made.
  std::optional<Stopwatch> coarse_timer_;
  Updates updates_;
  std::exception_ptr failure_;

  // Only the rendering thread uses these.
  AutoSettings auto_settings_;
  /// The last whole picture, which can be coloured again.
  std::optional<ResolvedScene> kept_scene_;
  std::vector<Band> kept_bands_;
  double seconds_per_sample_ = 1e-6;
  bool task_failed_ = false;
  std::string last_error_;

  std::jthread thread_;
};

}  // namespace clproof::viewer
