#include "painter.hpp"

#include "common/console.hpp"
#include "core/base/integers.hpp"
#include "harness/measure/units.hpp"
#include "pictures/scene_flags.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <future>

namespace clproof::viewer {
namespace {

constexpr double coarse_seconds = 0.03;
constexpr double coarsest = 16;
// A coarse picture is left to finish for this long, or a steady drag would never show one.
constexpr double grace_seconds = 0.25;
// Samples that are kept for recolouring take up to 31 bytes each.
constexpr double max_kept_samples = 1U << 24U;

double samples_of(const ResolvedScene& scene) {
  return 1.0 * scene.view.width * scene.view.height * scene.antialias * scene.antialias;
}

ResolvedScene coarse_version(ResolvedScene scene, double shrink) {
  View& view = scene.view;
  const auto width = static_cast<std::uint32_t>(std::ceil(view.width / shrink));
  view.height =
      static_cast<std::uint32_t>(divide_up(std::uint64_t{view.height} * width, view.width)) + 1;
  view.width = width;
  scene.antialias = 1;
  return scene;
}

// Threads that this one starts, such as a CPU driver's, inherit the low priority.
void yield_to_window() { setpriority(PRIO_PROCESS, gettid(), 10); }

}  // namespace

Painter::Painter(RequestedScene start, const DeviceFlags& flags, std::function<void()> wake)
    : wake_(std::move(wake)), print_times_(flags.timing) {
  const auto open_devices = [&] {
    yield_to_window();
    return std::make_unique<RenderEngine>(devices_for(start, flags, true), flags.build);
  };
  renderer_ = std::async(std::launch::async, open_devices).get();
  thread_ = std::jthread([this] { work(); });
}

bool Painter::finish() {
  close();
  thread_.join();
  if (failure_) std::rethrow_exception(failure_);
  return !task_failed_;
}

void Painter::close() {
  const std::scoped_lock lock(mutex_);
  closing_ = true;
  task_stop_.request_stop();
  frame_stop_.request_stop();
  changed_.notify_all();
}

void Painter::show(const ViewRequest& request) {
  const std::scoped_lock lock(mutex_);
  wanted_ = request;
  updates_.status.busy = true;
  if (!coarse_timer_ || coarse_timer_->seconds() > grace_seconds) frame_stop_.request_stop();
  changed_.notify_all();
}

void Painter::run(const ViewRequest& request, BackgroundTask task) {
  const std::scoped_lock lock(mutex_);
  tasks_.emplace_back(request, std::move(task));
  if (!wanted_) wanted_ = begun_;
  frame_stop_.request_stop();
  updates_.status.busy = true;
  changed_.notify_all();
}

bool Painter::has_tasks() {
  const std::scoped_lock lock(mutex_);
  return in_task_ || !tasks_.empty();
}

void Painter::cancel_tasks() {
  const std::scoped_lock lock(mutex_);
  tasks_.clear();
  task_stop_.request_stop();
}

Painter::Updates Painter::take_updates() {
  const std::scoped_lock lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  // The grace period can end while no input arrives, so it is checked here too.
  if (wanted_ && coarse_timer_ && coarse_timer_->seconds() > grace_seconds)
    frame_stop_.request_stop();
  return std::exchange(updates_, {.status = updates_.status});
}

void Painter::publish(const std::function<void(Updates&)>& change) {
  {
    const std::scoped_lock lock(mutex_);
    change(updates_);
  }
  wake_();
}

void Painter::work() {
  yield_to_window();
  try {
    while (serve_one()) {
      publish([&](Updates& updates) {
        updates.status.busy = wanted_ || !tasks_.empty();
        updates.status.progress.clear();
        in_task_ = false;
      });
    }
  } catch (...) {
    publish([&](Updates& /*updates*/) { failure_ = std::current_exception(); });
  }
}

bool Painter::serve_one() {
  std::unique_lock lock(mutex_);
  coarse_timer_.reset();
  begun_.reset();
  changed_.wait(lock, [&] { return wanted_ || !tasks_.empty() || closing_; });
  if (closing_) return false;
  const auto post_message = [&](const std::string& message) {
    publish([&](Updates& updates) { updates.messages.push_back(message); });
  };
  const bool task_next = in_task_ = !tasks_.empty();
  const auto report_error = [&](const Error& error) {
    if (task_next) task_failed_ = true;
    if (std::exchange(last_error_, error.what()) != error.what()) warn(error.what());
    post_message(error.what());
  };
  try {
    if (task_next) {
      const auto [request, task] = tasks_.front();
      tasks_.pop_front();
      const std::stop_token stop = (task_stop_ = std::stop_source()).get_token();
      lock.unlock();
      const ResolvedScene scene = auto_settings_.resolve(
          *renderer_, request, reporting("(Delete cancels) reference orbit", stop));
      post_message(task(*renderer_, scene, reporting("(Delete cancels) saving", stop)));
    } else if (wanted_) {
      const ViewRequest request = *wanted_;
      begun_ = std::exchange(wanted_, std::nullopt);
      const std::stop_token stop = (frame_stop_ = std::stop_source()).get_token();
      coarse_timer_.emplace();
      lock.unlock();
      paint(request, stop);
    }
  } catch (const Cancelled&) {
    // The user has moved on.
  } catch (const InputError& error) {
    report_error(error);
  } catch (const OutputError& error) {
    report_error(error);
  } catch (const UnavailableError& error) {
    report_error(error);
  }
  return true;
}

Control Painter::reporting(const std::string& label, const std::stop_token& stop) {
  return {stop,
          [this, label, shown = std::uint64_t{0}](std::uint64_t done, std::uint64_t total) mutable {
            const std::uint64_t percent = 100 * done / total;
            if (std::exchange(shown, percent) == percent) return;
            publish([&](Updates& updates) {
              updates.status.progress = fmt::format("{} {}%", label, percent);
            });
          }};
}

void Painter::paint(const ViewRequest& request, const std::stop_token& stop) {
  const Control orbit = reporting("reference orbit", stop);
  const ResolvedScene resolved = auto_settings_.resolve(*renderer_, request, orbit);
  publish([&](Updates& updates) { updates.status.resolved = {request, resolved}; });
  Stopwatch stopwatch;
  const bool recoloured = recolour(resolved);
  if (!recoloured) {
    renderer_->prepare(resolved, orbit);
    publish([&](Updates& updates) { updates.status.progress.clear(); });
    const double shrink = std::sqrt(seconds_per_sample_ * samples_of(resolved) / coarse_seconds);
    if (shrink > 1.2) {
      const double coarser = std::clamp(shrink / resolved.antialias, 2.0, coarsest);
      paint_layer(coarse_version(resolved, coarser), false, stop);
      const std::scoped_lock lock(mutex_);
      coarse_timer_.reset();
      if (wanted_) return;
    }
    stopwatch.reset();
    paint_layer(resolved, samples_of(resolved) <= max_kept_samples, stop);
  }
  const double seconds = stopwatch.seconds();
  publish([&](Updates& updates) {
    updates.status.frame_seconds = seconds;
    begun_.reset();
  });
  if (print_times_)
    print_to_stderr((recoloured ? "Recoloured: " : "Frame: ") + format_seconds(seconds) + '\n');
}

bool Painter::recolour(const ResolvedScene& scene) {
  if (kept_scene_ != without_colours(scene)) return false;
  if (scene.shading != Shading::none && kept_bands_.front().exterior.empty()) return false;
  const auto layer = std::make_shared<Layer>(scene);
  for (const Band& band : kept_bands_) layer->add(band, renderer_->recolour(scene, band));
  publish([&](Updates& updates) { updates.layers.push_back(layer); });
  return true;
}

void Painter::paint_layer(const ResolvedScene& scene, bool keep, const std::stop_token& stop) {
  const auto layer = std::make_shared<Layer>(scene);
  kept_scene_.reset();
  kept_bands_.clear();
  const auto deliver = [&](const Band& band) {
    layer->add(band, band.rgb);
    publish([&](Updates& updates) {
      if (band.first_row == 0) updates.layers.push_back(layer);
    });
    if (keep) kept_bands_.push_back(band);
  };
  const Stopwatch stopwatch;
  const auto measured = [&] { return stopwatch.seconds() / samples_of(scene); };
  try {
    renderer_->render(scene, deliver, {.recolourable = keep}, {stop});
    seconds_per_sample_ = measured();
    if (keep) kept_scene_ = without_colours(scene);
  } catch (const Cancelled&) {
    seconds_per_sample_ = std::max(seconds_per_sample_, measured());
    throw;
  }
}

}  // namespace clproof::viewer
