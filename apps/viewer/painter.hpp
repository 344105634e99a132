#pragma once

#include <clproof/mandelbrot.hpp>
#include <clproof/timing.hpp>
#include "common/device_flags.hpp"
#include "layers.hpp"

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

namespace clproof {

/// Renders on a thread of its own, so that input never waits: first coarsely, then in full.
class Painter {
 public:
  /// Work that moving on does not cancel. It gives a line for the user.
  using BackgroundTask =
      std::function<std::string(Renderer&, const Scene& resolved, const std::stop_token&)>;

  struct News {
    std::vector<std::shared_ptr<const Layer>> layers;
    std::vector<std::string> messages;
    /// The scene last begun, with nothing automatic.
    std::optional<Scene> resolved;
    /// Of a frame that has just been finished.
    std::optional<double> frame_seconds;
    bool busy = false;
  };

  /// `wake` is called from the other thread whenever there is news. Throws if there is no device.
  Painter(const DeviceFlags& flags, bool fp64, std::function<void()> wake);
  Painter(const Painter&) = delete;
  Painter& operator=(const Painter&) = delete;
  ~Painter();

  const std::vector<Device>& devices() const { return devices_; }
  void show(const Scene& scene);
  void run(const Scene& scene, BackgroundTask task);
  /// Rethrows a failure of the device.
  News take_news();
  /// Waits for the tasks, and gives whether the last one was done. Rethrows as `take_news` does.
  bool finish();

 private:
  void close();
  void work(const DeviceFlags& flags, bool fp64, std::promise<void>& started);
  bool serve_one(Renderer& renderer);
  Scene resolve(Renderer& renderer, const Scene& scene, const std::stop_token& stop);
  void paint(Renderer& renderer, const Scene& scene, const std::stop_token& stop);
  void paint_layer(Renderer& renderer, const Scene& scene, const std::stop_token& stop);
  void tell(const std::function<void(News&)>& change);

  std::function<void()> wake_;
  std::vector<Device> devices_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Scene> wanted_;
  std::deque<std::pair<Scene, BackgroundTask>> tasks_;
  std::stop_source frame_stop_;
  std::stop_source closing_;
  /// Runs while a coarse picture is being made.
  std::optional<Stopwatch> sketching_;
  News news_;
  std::exception_ptr failure_;

  // The other thread's own.
  std::optional<ColourScale> colour_scale_;
  double seconds_a_sample_ = 1e-6;
  bool task_done_ = true;
  std::string last_complaint_;

  std::jthread thread_;
};

}  // namespace clproof
