#include "viewer.hpp"

#include <clproof/error.hpp>
#include "background_tasks.hpp"
#include "common/console.hpp"
#include "common/scene_flags.hpp"
#include "measure/units.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clproof {
namespace {

constexpr double message_seconds = 5;
constexpr int frame_ms = 16;
constexpr int glance_ms = 100;

Scene fitted(Scene scene, const Window& window) {
  std::tie(scene.view.width, scene.view.height) = window.size();
  return scene;
}

void wake_window() {
  SDL_Event event{};
  event.type = SDL_USEREVENT;
  SDL_PushEvent(&event);
}

Pixel pixel_at(int column, int row) {
  return {static_cast<double>(column), static_cast<double>(row)};
}

}  // namespace

Viewer::Viewer(Scene scene, const DeviceFlags& flags, const PicturePaths& paths)
    : flags_(flags),
      paths_(paths),
      window_(scene.view.width, scene.view.height),
      navigator_(fitted(std::move(scene), window_)),
      pointer_(navigator_),
      // Unless it is held to floats, the view may be zoomed to any depth.
      painter_(flags, navigator_.scene().precision != Precision::float32, wake_window),
      captions_(flags.quiet ? Captions::none : Captions::help) {}

Scene Viewer::scene() const {
  Scene scene = navigator_.scene();
  if (!scene.colour_scale && resolved_ && resolved_->palette == scene.palette)
    scene.colour_scale = resolved_->colour_scale;
  return scene;
}

Exit Viewer::run() {
  std::optional<Scene> requested;
  for (Stopwatch tick; open_;) {
    if (navigator_.scene() != requested) painter_.show(*(requested = navigator_.scene()));
    gather_news();
    present();

    const bool active = pointer_.is_active();
    const int timeout_ms = active ? frame_ms : busy_ || !message_.empty() ? glance_ms : -1;
    SDL_Event event;
    try {
      for (int waiting = SDL_WaitEventTimeout(&event, timeout_ms); waiting != 0;
           waiting = SDL_PollEvent(&event)) {
        handle(event);
      }
      if (active) pointer_.advance(std::min(tick.seconds(), 0.1));
    } catch (const InputError& error) {
      say(error.what());
    }
    tick.reset();
  }
  window_.hide();
  return painter_.finish() ? Exit::done : Exit::bad_input;
}

void Viewer::handle(const SDL_Event& event) {
  switch (event.type) {
    case SDL_QUIT:
      open_ = false;
      break;
    case SDL_WINDOWEVENT:
      if (event.window.event == SDL_WINDOWEVENT_LEAVE) pointer_.leave();
      if (event.window.event == SDL_WINDOWEVENT_SIZE_CHANGED)
        navigator_.resize(event.window.data1, event.window.data2);
      break;
    case SDL_MOUSEMOTION:
      pointer_.move(pixel_at(event.motion.x, event.motion.y));
      break;
    case SDL_MOUSEBUTTONDOWN:
      if (event.button.button != SDL_BUTTON_LEFT && event.button.button != SDL_BUTTON_RIGHT) break;
      pointer_.press(
          event.button.button == SDL_BUTTON_LEFT ? Pointer::Button::left : Pointer::Button::right,
          pixel_at(event.button.x, event.button.y));
      break;
    case SDL_MOUSEBUTTONUP:
      pointer_.release();
      break;
    case SDL_MOUSEWHEEL:
      pointer_.turn_wheel(event.wheel.preciseY);
      break;
    case SDL_KEYDOWN:
      handle_key(event.key.keysym.sym);
      break;
    case SDL_TEXTINPUT:  // Characters, not keys, so that any layout works.
      handle_character(event.text.text[0]);
      break;
    default:
      break;
  }
}

void Viewer::handle_key(SDL_Keycode key) {
  const Pixel eighth = navigator_.middle() / 4.0;
  if (key == SDLK_ESCAPE) open_ = false;
  if (key == SDLK_LEFT || key == SDLK_RIGHT)
    navigator_.pan({key == SDLK_LEFT ? eighth.real() : -eighth.real(), 0});
  if (key == SDLK_UP || key == SDLK_DOWN)
    navigator_.pan({0, key == SDLK_UP ? eighth.imag() : -eighth.imag()});
}

void Viewer::handle_character(char character) {
  const std::uint64_t cap =
      navigator_.scene().max_iterations.value_or(*resolved_.value_or(Scene{}).max_iterations);
  switch (character) {
    case 'i':
      return navigator_.set_cap(2 * cap);
    case 'I':
      return navigator_.set_cap(cap / 2);
    case '+':
    case '=':
      return navigator_.zoom(2, navigator_.middle());
    case '-':
      return navigator_.zoom(0.5, navigator_.middle());
    case 'n':
      return navigator_.next_palette();
    case 'r':
      return navigator_.reset();
    case 'p':
      return say(pointer_.toggle_edge_panning() ? "Panning at the edges is on"
                                                : "Panning at the edges is off");
    case 'c':
      print(command_for(scene()) + '\n');
      return say("Printed the command for this view");
    case 's':
      return painter_.run(navigator_.scene(), save_task(paths_, flags_));
    case 'b':
      return painter_.run(navigator_.scene(), benchmark_task(flags_));
    case 'h':
    case '?':
      captions_ = static_cast<Captions>((static_cast<int>(captions_) + 1) % 3);
      return;
    case 'q':
    case 'Q':
      open_ = false;
      return;
    default:
      return;
  }
}

void Viewer::say(const std::string& message) {
  message_ = message;
  message_age_.reset();
}

void Viewer::gather_news() {
  Painter::News news = painter_.take_news();
  for (auto& layer : news.layers) layers_.add(std::move(layer));
  for (const std::string& message : news.messages) say(message);
  if (message_age_.seconds() > message_seconds) message_.clear();
  if (news.resolved) resolved_ = news.resolved;
  if (news.frame_seconds) frame_seconds_ = news.frame_seconds;
  if (news.frame_seconds && flags_.timing)
    print_to_stderr("Frame: " + format_seconds(*news.frame_seconds) + '\n');
  busy_ = news.busy;
}

void Viewer::present() {
  const View& view = navigator_.scene().view;
  const Lines status =
      status_lines(view, resolved_, devices(), busy_ ? std::nullopt : frame_seconds_);
  Lines bottom = captions_ == Captions::none ? Lines{} : status;
  if (!message_.empty() && !flags_.quiet) bottom.insert(bottom.begin(), message_);
  window_.present(layers_, view, captions_ == Captions::help ? help_lines() : Lines{}, bottom);
  window_.set_title(fmt::format("clproof: {}, {}", status[0], status[1]));
}

}  // namespace clproof
