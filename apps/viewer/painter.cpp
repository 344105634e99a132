#include "painter.hpp"

#include <clproof/error.hpp>
#include "base/integers.hpp"
#include "common/console.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace clproof {
namespace {

constexpr double coarse_seconds = 0.03;
constexpr double coarsest = 16;
// A coarse picture is left to finish for this long, or a steady drag would never show one.
constexpr double grace_seconds = 0.25;

double samples_of(const Scene& scene) {
  return 1.0 * scene.view.width * scene.view.height * scene.antialias * scene.antialias;
}

Scene coarse_version(Scene scene, double shrink) {
  View& view = scene.view;
  const auto width = static_cast<std::uint32_t>(std::ceil(view.width / shrink));
  view.height =
      static_cast<std::uint32_t>(divide_up(std::uint64_t{view.height} * width, view.width)) + 1;
  view.width = width;
  scene.antialias = 1;
  return scene;
}

// Whether a colour scale still suits a view for which `fresh` was chosen.
bool still_suits(const ColourScale& old, const ColourScale& fresh) {
  const double period = fresh.period;
  return old.period < 2 * period && 2.0 * old.period > period &&
         std::abs(static_cast<double>(old.start) - fresh.start) < period / 2;
}

}  // namespace

Painter::Painter(const DeviceFlags& flags, bool fp64, std::function<void()> wake)
    : wake_(std::move(wake)) {
  std::promise<void> started;
  std::future<void> ready = started.get_future();
  thread_ = std::jthread(
      [this, &flags, fp64, started = std::move(started)]() mutable { work(flags, fp64, started); });
  ready.get();
}

Painter::~Painter() { close(); }

bool Painter::finish() {
  close();
  thread_.join();
  if (failure_) std::rethrow_exception(failure_);
  return task_done_;
}

void Painter::close() {
  const std::scoped_lock lock(mutex_);
  closing_.request_stop();
  frame_stop_.request_stop();
  changed_.notify_all();
}

void Painter::show(const Scene& scene) {
  const std::scoped_lock lock(mutex_);
  wanted_ = scene;
  news_.busy = true;
  if (!sketching_ || sketching_->seconds() > grace_seconds) frame_stop_.request_stop();
  changed_.notify_all();
}

void Painter::run(const Scene& scene, BackgroundTask task) {
  const std::scoped_lock lock(mutex_);
  tasks_.emplace_back(scene, std::move(task));
  news_.busy = true;
  changed_.notify_all();
}

Painter::News Painter::take_news() {
  const std::scoped_lock lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  // The grace can run out with no more input to notice that.
  if (wanted_ && sketching_ && sketching_->seconds() > grace_seconds) frame_stop_.request_stop();
  return std::exchange(news_, {.busy = news_.busy});
}

void Painter::tell(const std::function<void(News&)>& change) {
  {
    const std::scoped_lock lock(mutex_);
    change(news_);
  }
  wake_();
}

void Painter::work(const DeviceFlags& flags, bool fp64, std::promise<void>& started) {
  // A CPU driver's threads inherit this, so they yield to the window's thread.
  setpriority(PRIO_PROCESS, gettid(), 10);
  std::optional<Renderer> renderer;
  try {
    devices_ = flags.devices(fp64);
    renderer.emplace(devices_, flags.build);
    started.set_value();
  } catch (...) {
    return started.set_exception(std::current_exception());
  }
  try {
    while (serve_one(*renderer)) {
      tell([&](News& news) { news.busy = wanted_ || !tasks_.empty(); });
    }
  } catch (...) {
    tell([&](News& /*news*/) { failure_ = std::current_exception(); });
  }
}

bool Painter::serve_one(Renderer& renderer) {
  std::unique_lock lock(mutex_);
  sketching_.reset();
  changed_.wait(lock, [&] { return wanted_ || !tasks_.empty() || closing_.stop_requested(); });
  const auto say = [&](const std::string& message) {
    tell([&](News& news) { news.messages.push_back(message); });
  };
  const bool task_next = !tasks_.empty();
  const auto complain = [&](const Error& error) {
    if (task_next) task_done_ = false;
    if (std::exchange(last_complaint_, error.what()) != error.what()) warn(error.what());
    say(error.what());
  };
  try {
    if (task_next) {
      // Even when closing: a picture that the user asked to save must not be lost.
      const auto [scene, task] = tasks_.front();
      tasks_.pop_front();
      lock.unlock();
      say(task(renderer, resolve(renderer, scene, {}), closing_.get_token()));
      task_done_ = true;
    } else if (closing_.stop_requested()) {
      return false;
    } else {
      const Scene scene = *std::exchange(wanted_, std::nullopt);
      const std::stop_token stop = (frame_stop_ = std::stop_source()).get_token();
      sketching_.emplace();
      lock.unlock();
      paint(renderer, scene, stop);
    }
  } catch (const Cancelled&) {
    // The user has moved on.
  } catch (const InputError& error) {
    complain(error);
  } catch (const OutputError& error) {
    complain(error);
  } catch (const UnavailableError& error) {
    complain(error);
  }
  return true;
}

Scene Painter::resolve(Renderer& renderer, const Scene& scene, const std::stop_token& stop) {
  Scene resolved = renderer.resolve(scene, {stop});
  if (scene.colour_scale) return resolved;
  // A scale that followed every move would make the colours flicker.
  if (!colour_scale_ || !still_suits(*colour_scale_, *resolved.colour_scale))
    colour_scale_ = resolved.colour_scale;
  resolved.colour_scale = colour_scale_;
  return resolved;
}

void Painter::paint(Renderer& renderer, const Scene& scene, const std::stop_token& stop) {
  const Scene resolved = resolve(renderer, scene, stop);
  tell([&](News& news) { news.resolved = resolved; });
  renderer.prepare(resolved, {stop});

  const double shrink = std::sqrt(seconds_a_sample_ * samples_of(resolved) / coarse_seconds);
  if (shrink > 1.2) {
    paint_layer(renderer,
                coarse_version(resolved, std::clamp(shrink / resolved.antialias, 2.0, coarsest)),
                stop);
    const std::scoped_lock lock(mutex_);
    sketching_.reset();
    if (wanted_) return;
  }
  const Stopwatch stopwatch;
  paint_layer(renderer, resolved, stop);
  tell([&](News& news) { news.frame_seconds = stopwatch.seconds(); });
}

void Painter::paint_layer(Renderer& renderer, const Scene& scene, const std::stop_token& stop) {
  const auto layer = std::make_shared<Layer>(scene);
  const auto deliver = [&](const Band& band) {
    layer->add(band);
    tell([&](News& news) {
      if (band.first_row == 0) news.layers.push_back(layer);
    });
  };
  const Stopwatch stopwatch;
  const auto learn = [&] { return stopwatch.seconds() / samples_of(scene); };
  try {
    renderer.render(scene, deliver, {.counts = false}, {stop});
    seconds_a_sample_ = learn();
  } catch (const Cancelled&) {
    seconds_a_sample_ = std::max(seconds_a_sample_, learn());
    throw;
  }
}

}  // namespace clproof
