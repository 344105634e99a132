#include "viewer.hpp"

#include <clproof/error.hpp>
#include "background_tasks.hpp"
#include "common/console.hpp"
#include "harness/measure/units.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace clproof {
namespace {

constexpr double message_seconds = 5;
constexpr double late_escape_seconds = 2;
constexpr int frame_ms = 16;
constexpr int glance_ms = 100;

AskedScene fitted(AskedScene asked, const Window& window) {
  std::tie(asked.scene.view.width, asked.scene.view.height) = window.size();
  return asked;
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

Viewer::Viewer(AskedScene asked, const DeviceFlags& flags, const PicturePaths& paths)
    : flags_(flags),
      paths_(paths),
      window_(asked.scene.view.width, asked.scene.view.height),
      navigator_(fitted(asked, window_)),
      pointer_(navigator_),
      painter_([&] { return asked.choose_devices(flags, true); }, flags.build, wake_window),
      captions_(flags.quiet ? Captions::none : Captions::help) {}

Scene Viewer::scene() const {
  const Wish wish = navigator_.wish();
  return resolved_ && resolved_->first == wish ? as_shown(wish.scene, shown()) : wish.scene;
}

Exit Viewer::run() {
  std::optional<Wish> requested;
  // A picture that the user asked to save must not be lost.
  for (Stopwatch tick; open_ || painter_.has_tasks();) {
    if (navigator_.wish() != requested) painter_.show(*(requested = navigator_.wish()));
    gather_news();
    present();

    const bool active = pointer_.is_active();
    const int timeout_ms = active                                            ? frame_ms
                           : busy_ || !open_ || finder_ || !message_.empty() ? glance_ms
                                                                             : -1;
    SDL_Event event;
    try {
      for (int waiting = SDL_WaitEventTimeout(&event, timeout_ms); waiting != 0;
           waiting = SDL_PollEvent(&event)) {
        handle(event);
      }
      if (active) pointer_.advance(std::min(tick.seconds(), 0.1));
      gather_minibrot();
    } catch (const InputError& error) {
      finder_.reset();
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
    // One that was meant for a search that has just ended must not quit.
    if (!prompt_ && !finder_ && (!found_ || found_->seconds() > late_escape_seconds)) open_ = false;
    found_.reset();
    prompt_.reset();
    return finder_.reset();
  }
  if (prompt_) {
    if (key.sym == SDLK_BACKSPACE) prompt_->erase();
    if (key.sym == SDLK_RETURN || key.sym == SDLK_KP_ENTER)
      save(std::exchange(prompt_, std::nullopt)->size_for(navigator_.view()));
    return;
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
  const Wish wish = navigator_.wish();
  switch (character) {
    case 'm':
      finder_.emplace(wish.scene.view, pointer_.place().value_or(navigator_.middle()));
      return;
    case 'u':
      return say(navigator_.undo() ? "" : "There is nothing to undo");
    case 'U':
      return say(navigator_.redo() ? "" : "There is nothing to redo");
    case 'p':
      return say(pointer_.toggle_edge_panning() ? "Panning at the edges is on"
                                                : "Panning at the edges is off");
    case 'c':
      if (resolved_ && resolved_->first == wish) return say(print_command(wish.scene, shown()));
      return painter_.run(wish, command_task(wish.scene));
    case 's':
      return save({wish.scene.view.width, wish.scene.view.height});
    case 'S':
      prompt_.emplace();
      return;
    case 'b':
      return painter_.run(wish, benchmark_task(flags_));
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

// The characters that change the scene.
void Viewer::adjust(char character) {
  const Wish wish = navigator_.wish();
  const std::uint64_t cap =
      wish.scene.max_iterations.value_or(std::max(wish.least_cap, *shown().max_iterations));
  ColourScale scale = wish.scene.colour_scale.value_or(*shown().colour_scale);
  navigator_.begin_step();
  switch (character) {
    case 'i':
      return navigator_.raise_cap(2 * cap);
    case 'I':
      return navigator_.fix_cap(cap / 2);
    case '[':
    case ']':
      scale.period = static_cast<std::uint32_t>(
          std::clamp<double>(scale.period * (character == '[' ? 0.5 : 2), 1, UINT32_MAX));
      return navigator_.fix_colour_scale(scale);
    case 'a':
      return navigator_.follow();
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
  const Wish wish = navigator_.wish();
  painter_.run(wish, save_task(paths_, flags_, size, wish.scene.precision));
}

void Viewer::gather_minibrot() {
  if (finder_ && finder_->view() != navigator_.view()) finder_.reset();
  if (!finder_ || !finder_->is_done()) return;
  found_.emplace();
  const std::optional<Minibrot> found = finder_->take();
  finder_.reset();
  if (found) navigator_.go_to(*found);
  say(found ? fmt::format("A minibrot of period {}", found->period)
            : "No minibrot was found there");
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
    print_to_stderr((news.recoloured ? "Recoloured: " : "Frame: ") +
                    format_seconds(*news.frame_seconds) + '\n');
  busy_ = news.busy;
  progress_ = news.progress;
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
      place_line(view, layers_, pointer_.place()),
      settings_line(resolved_ ? std::optional(shown()) : std::nullopt, devices(), activity)};
  Lines bottom = captions_ == Captions::none ? Lines{} : status;
  if (!message_.empty() && !flags_.quiet) bottom.insert(bottom.begin(), message_);
  if (prompt_) bottom.insert(bottom.begin(), prompt_->line());
  window_.present(layers_, view, captions_ == Captions::help ? help_lines() : Lines{}, bottom);
  window_.set_title(fmt::format("clproof: {}, {}", status[0], status[1]));
}

}  // namespace clproof
