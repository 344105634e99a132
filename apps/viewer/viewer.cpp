#include "viewer.hpp"

#include <clproof/error.hpp>
#include "background_tasks.hpp"
#include "common/console.hpp"
#include "harness/measure/units.hpp"
#include "pictures/scene_flags.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace clproof::viewer {
namespace {

constexpr double message_seconds = 5;
constexpr double late_escape_seconds = 2;
constexpr int frame_ms = 16;
constexpr int poll_ms = 100;

RequestedScene fitted(RequestedScene start, const Window& window) {
  std::tie(start.scene.view.width, start.scene.view.height) = window.size();
  return start;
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

Viewer::Viewer(RequestedScene start, const DeviceFlags& flags, const PicturePaths& paths)
    : flags_(flags),
      paths_(paths),
      window_(start.scene.view.width, start.scene.view.height),
      navigator_(fitted(start, window_)),
      pointer_(navigator_),
      painter_([&] { return devices_for(start, flags, true); }, flags.build, wake_window),
      captions_(flags.quiet ? Captions::none : Captions::help) {}

Scene Viewer::scene() const {
  const ViewRequest request = navigator_.request();
  return resolved_ && resolved_->first == request ? as_shown(request.scene, shown())
                                                  : request.scene;
}

Exit Viewer::run() {
  std::optional<ViewRequest> sent;
  // A picture that the user asked to save must not be lost.
  for (Stopwatch tick; open_ || painter_.has_tasks();) {
    if (navigator_.request() != sent) painter_.show(sent.emplace(navigator_.request()));
    apply_updates();
    present();

    const bool active = pointer_.is_active();
    const int timeout_ms = active                                            ? frame_ms
                           : busy_ || !open_ || finder_ || !message_.empty() ? poll_ms
                                                                             : -1;
    SDL_Event event;
    try {
      for (int waiting = SDL_WaitEventTimeout(&event, timeout_ms); waiting != 0;
           waiting = SDL_PollEvent(&event)) {
        handle(event);
      }
      if (active) pointer_.advance(std::min(tick.seconds(), 0.1));
      apply_found_minibrot();
    } catch (const InputError& error) {
      finder_.reset();
      show_message(error.what());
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
      handle_key(event.key.keysym);
      break;
    case SDL_TEXTINPUT:  // Characters, not keys, so that any layout works.
      handle_character(event.text.text[0]);
      break;
    default:
      break;
  }
}

void Viewer::handle_key(const SDL_Keysym& key) {
  if (key.sym == SDLK_ESCAPE) {
    // An Escape that was meant for a search that has just ended must not quit.
    if (!prompt_ && !finder_ && (!found_ || found_->seconds() > late_escape_seconds)) open_ = false;
    found_.reset();
    prompt_.reset();
    return finder_.reset();
  }
  if (prompt_) {
    if (key.sym == SDLK_BACKSPACE) prompt_->erase();
    if (key.sym != SDLK_RETURN && key.sym != SDLK_KP_ENTER) return;
    const SizePrompt typed = *prompt_;
    prompt_.reset();
    return save(typed.size_for(navigator_.view()));
  }
  if (key.sym == SDLK_DELETE) return painter_.cancel_tasks();
  if ((key.mod & KMOD_CTRL) != 0 && (key.sym == SDLK_z || key.sym == SDLK_y))
    return handle_character(key.sym == SDLK_y || (key.mod & KMOD_SHIFT) != 0 ? 'U' : 'u');
  const Pixel eighth = navigator_.middle() / 4.0;
  navigator_.begin_step();
  if (key.sym == SDLK_LEFT || key.sym == SDLK_RIGHT)
    navigator_.pan({key.sym == SDLK_LEFT ? eighth.real() : -eighth.real(), 0});
  if (key.sym == SDLK_UP || key.sym == SDLK_DOWN)
    navigator_.pan({0, key.sym == SDLK_UP ? eighth.imag() : -eighth.imag()});
}

void Viewer::handle_character(char character) {
  if (prompt_) return prompt_->type(character);
  const ViewRequest request = navigator_.request();
  switch (character) {
    case 'm':
      finder_.emplace(request.scene.view, pointer_.position().value_or(navigator_.middle()));
      return;
    case 'u':
      return show_message(navigator_.undo() ? "" : "There is nothing to undo");
    case 'U':
      return show_message(navigator_.redo() ? "" : "There is nothing to redo");
    case 'p':
      return show_message(pointer_.toggle_edge_panning() ? "Panning at the edges is on"
                                                         : "Panning at the edges is off");
    case 'c':
      if (resolved_ && resolved_->first == request)
        return show_message(print_command(request.scene, shown()));
      return painter_.run(request, command_task(request.scene));
    case 's':
      return save({request.scene.view.width, request.scene.view.height});
    case 'S':
      prompt_.emplace();
      return;
    case 'b':
      return painter_.run(request, benchmark_task(flags_));
    case 'h':
    case '?':
      captions_ = static_cast<Captions>((static_cast<int>(captions_) + 1) % 3);
      return;
    case 'q':
    case 'Q':
      open_ = false;
      return;
    default:
      return adjust(character);
  }
}

// Handles the characters that change the scene.
void Viewer::adjust(char character) {
  const ViewRequest request = navigator_.request();
  const std::uint64_t max_iterations = request.scene.max_iterations.value_or(
      std::max(request.min_iterations, shown().max_iterations));
  ColourScale scale = request.scene.colour_scale.value_or(shown().colour_scale);
  navigator_.begin_step();
  switch (character) {
    case 'i':
      return navigator_.raise_max_iterations(2 * max_iterations);
    case 'I':
      return navigator_.fix_max_iterations(max_iterations / 2);
    case '[':
    case ']':
      scale.period = std::floor(
          std::clamp<double>(scale.period * (character == '[' ? 0.5 : 2), 1, UINT32_MAX));
      return navigator_.fix_colour_scale(scale);
    case 'a':
      return navigator_.make_automatic();
    case '+':
    case '=':
      return navigator_.zoom(1, navigator_.middle());
    case '-':
      return navigator_.zoom(-1, navigator_.middle());
    case 'n':
      return navigator_.next_palette();
    case 'd':
      return navigator_.next_shading();
    case 'r':
      return navigator_.reset();
    default:
      return;
  }
}

void Viewer::save(PictureSize size) {
  const ViewRequest request = navigator_.request();
  painter_.run(request, save_task(paths_, flags_, size, request.scene.precision));
}

void Viewer::apply_found_minibrot() {
  if (finder_ && finder_->view() != navigator_.view()) finder_.reset();
  if (!finder_ || !finder_->is_done()) return;
  found_.emplace();
  const std::optional<Minibrot> found = finder_->take();
  finder_.reset();
  if (found) navigator_.go_to(*found);
  show_message(found ? fmt::format("A minibrot of period {}", found->period)
                     : "No minibrot was found there");
}

void Viewer::show_message(const std::string& message) {
  message_ = message;
  message_age_.reset();
}

void Viewer::apply_updates() {
  Painter::Updates updates = painter_.take_updates();
  for (auto& layer : updates.layers) layers_.add(std::move(layer));
  for (const std::string& message : updates.messages) show_message(message);
  if (message_age_.seconds() > message_seconds) message_.clear();
  if (updates.resolved) resolved_ = updates.resolved;
  if (updates.frame_seconds) frame_seconds_ = updates.frame_seconds;
  if (updates.frame_seconds && flags_.timing)
    print_to_stderr((updates.recoloured ? "Recoloured: " : "Frame: ") +
                    format_seconds(*updates.frame_seconds) + '\n');
  busy_ = updates.busy;
  progress_ = updates.progress;
}

void Viewer::present() {
  const View& view = navigator_.view();
  std::string activity = progress_.empty() ? "drawing" : progress_;
  if (finder_) {
    activity = fmt::format("finding a minibrot {:.0f}% (Esc cancels)", 100 * finder_->progress());
  } else if (!busy_ && frame_seconds_) {
    activity = format_seconds(*frame_seconds_);
  }
  const Lines status{
      position_line(view, layers_, pointer_.position()),
      settings_line(resolved_ ? std::optional(shown()) : std::nullopt, devices(), activity)};
  Lines bottom = captions_ == Captions::none ? Lines{} : status;
  if (!message_.empty() && !flags_.quiet) bottom.insert(bottom.begin(), message_);
  if (prompt_) bottom.insert(bottom.begin(), prompt_->line());
  window_.present(layers_, view, captions_ == Captions::help ? help_lines() : Lines{}, bottom);
  window_.set_title(fmt::format("clproof: {}, {}", status[0], status[1]));
}

}  // namespace clproof::viewer
