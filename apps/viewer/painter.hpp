#pragma once

#include <clproof/mandelbrot.hpp>
#include <clproof/timing.hpp>
#include "layers.hpp"
#include "auto_settings.hpp"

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
  /// Work that comes before any frame, and that moving on does not cancel. It gives a line for the
  /// user.
  using BackgroundTask =
      std::function<std::string(Renderer&, const Scene& resolved, const Control&)>;

  struct News {
    std::vector<std::shared_ptr<const Layer>> layers;
    std::vector<std::string> messages;
    /// The wish last begun, and its scene with nothing automatic.
    std::optional<std::pair<Wish, Scene>> resolved;
    /// Of a frame that has just been finished.
    std::optional<double> frame_seconds;
    bool recoloured = false;
    bool busy = false;
    /// What it is busy with, if that is not drawing.
    std::string progress;
  };

  /// `wake` is called from the other thread whenever there is news. Throws if there is no device.
  Painter(const std::function<std::vector<Device>()>& choose_devices, const BuildOptions& build,
          std::function<void()> wake);
  Painter(const Painter&) = delete;
  Painter& operator=(const Painter&) = delete;
  ~Painter();

  const std::vector<Device>& devices() const { return devices_; }
  void show(const Wish& wish);
  void run(const Wish& wish, BackgroundTask task);
  bool has_tasks();
  void cancel_tasks();
  /// Rethrows a failure of the device.
  News take_news();
  /// Cancels any tasks that are left, and gives whether the last one did not fail. Rethrows as
  /// `take_news` does.
  bool finish();

 private:
  void close();
  void work(Renderer& renderer);
  bool serve_one(Renderer& renderer);
  Control reporting(const std::string& label, const std::stop_token& stop);
  void paint(Renderer& renderer, const Wish& wish, const std::stop_token& stop);
  bool recolour(Renderer& renderer, const Scene& scene);
  void paint_layer(Renderer& renderer, const Scene& scene, bool keep, const std::stop_token& stop);
  void tell(const std::function<void(News&)>& change);

  std::function<void()> wake_;
  std::vector<Device> devices_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Wish> wanted_;
  /// The one that is being painted.
  std::optional<Wish> begun_;
  std::deque<std::pair<Wish, BackgroundTask>> tasks_;
  std::stop_source frame_stop_;
  std::stop_source task_stop_;
  bool in_task_ = false;
  bool closing_ = false;
  /// Runs while a coarse picture is being made.
  std::optional<Stopwatch> sketching_;
  News news_;
  std::exception_ptr failure_;

  // The other thread's own.
  Stylist stylist_;
  /// The last whole picture, which can be coloured again.
  std::optional<Scene> kept_scene_;
  std::vector<Band> kept_bands_;
  double seconds_a_sample_ = 1e-6;
  bool task_done_ = true;
  std::string last_complaint_;

  std::jthread thread_;
};

}  // namespace clproof
