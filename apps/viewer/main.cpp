#include <clproof/error.hpp>
#include "background_tasks.hpp"
#include "captions.hpp"
#include "common/report.hpp"
#include "core/base/text.hpp"
#include "harness/measure/units.hpp"
#include "minibrot_finder.hpp"
#include "pictures/scene_flags.hpp"
#include "pointer.hpp"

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
constexpr std::size_t max_typed_characters = 20;

RequestedScene fitted(RequestedScene start, const Window& window) {
  std::tie(start.scene.view.width, start.scene.view.height) = window.size();
  return start;
}

void wake_window() {
  SDL_Event event{};
  event.type = SDL_USEREVENT;
  SDL_PushEvent(&event);
}

// The scene at a size that the user typed. A width alone keeps its shape. Throws InputError.
Scene at_typed_size(Scene scene, const std::string& typed) {
  const std::vector<std::string> sides = split(typed, "xX* ");
  if (sides.empty() || sides.size() > 2) throw InputError("type a size such as 3840 or 3840x2160");
  View& view = scene.view;
  const std::uint32_t width = whole_number32(sides[0], 1, max_side);
  view.height = sides.size() == 2 ? whole_number32(sides[1], 1, max_side)
                                  : in_proportion(view.height, width, view.width);
  view.width = width;
  return scene;
}

// Joins the window, the user's input and the painter.
class Viewer {
 public:
  // The flags and paths must outlive it.
  Viewer(const RequestedScene& start, const DeviceFlags& flags, const PicturePaths& paths)
      : flags_(flags),
        paths_(paths),
        window_(start.scene.view.width, start.scene.view.height),
        navigator_(fitted(start, window_)),
        pointer_(navigator_),
        painter_(start, flags, wake_window),
        captions_(flags.quiet ? Captions::none : Captions::help) {}

  const std::vector<Device>& devices() const { return painter_.devices(); }

  // What is being shown, with the iteration limit and colour scale that the painter chose.
  Scene scene() const {
    const Scene requested = navigator_.request().scene;
    return is_resolved() ? as_shown(requested, shown()) : requested;
  }

  // Runs until the user quits.
  Exit run() {
    std::optional<ViewRequest> sent;
    // A picture that the user asked to save must not be lost.
    for (Stopwatch tick; open_ || painter_.has_tasks();) {
      if (navigator_.request() != sent) painter_.show(sent.emplace(navigator_.request()));
      apply_updates();
      present();

      const bool active = pointer_.is_active();
      const int timeout_ms = active                                                   ? frame_ms
                             : status_.busy || !open_ || finder_ || !message_.empty() ? poll_ms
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

 private:
  enum class Captions { help, status, none };

  bool is_resolved() const {
    return status_.resolved && status_.resolved->first == navigator_.request();
  }

  // The scene that was begun last, or the default before there is one.
  ResolvedScene shown() const {
    return status_.resolved ? status_.resolved->second : ResolvedScene{};
  }

  void handle(const SDL_Event& event) {
    pointer_.handle(event);
    if (event.type == SDL_QUIT) open_ = false;
    if (event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_SIZE_CHANGED)
      navigator_.resize(event.window.data1, event.window.data2);
    if (event.type == SDL_KEYDOWN) handle_key(event.key.keysym);
    // It takes characters, not keys, so that any layout works.
    if (event.type == SDL_TEXTINPUT) handle_character(event.text.text[0]);
  }

  void handle_key(const SDL_Keysym& key) {
    if (key.sym == SDLK_ESCAPE) {
      // An Escape that was meant for a search that has just ended must not quit.
      if (!prompt_ && !finder_ && (!found_ || found_->seconds() > late_escape_seconds))
        open_ = false;
      found_.reset();
      prompt_.reset();
      return finder_.reset();
    }
    if (prompt_) {
      if (key.sym == SDLK_BACKSPACE && !prompt_->empty()) prompt_->pop_back();
      if (key.sym != SDLK_RETURN && key.sym != SDLK_KP_ENTER) return;
      const std::string typed = *prompt_;
      prompt_.reset();
      return save(at_typed_size(navigator_.request().scene, typed));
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

  void handle_character(char character) {
    if (prompt_) {
      const bool allowed = std::string_view("0123456789xX* ").find(character) != std::string::npos;
      if (allowed && prompt_->size() < max_typed_characters) *prompt_ += character;
      return;
    }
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
        if (is_resolved()) return show_message(print_command(request.scene, shown()));
        return painter_.run(
            request, [request](auto& /*renderer*/, const auto& resolved, const auto& /*control*/) {
              return print_command(request.scene, resolved);
            });
      case 's':
        return save(request.scene);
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
  void adjust(char character) {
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

  void save(const Scene& scene) {
    painter_.run(navigator_.request(), save_task(paths_, flags_, scene));
  }

  void apply_found_minibrot() {
    if (finder_ && finder_->view() != navigator_.view()) finder_.reset();
    if (!finder_ || !finder_->is_done()) return;
    found_.emplace();
    const std::optional<Minibrot> found = finder_->take();
    finder_.reset();
    if (found) navigator_.go_to(*found);
    show_message(found ? fmt::format("A minibrot of period {}", found->period)
                       : "No minibrot was found there");
  }

  void show_message(const std::string& message) {
    message_ = message;
    message_age_.reset();
  }

  void apply_updates() {
    Painter::Updates updates = painter_.take_updates();
    for (auto& layer : updates.layers) layers_.add(std::move(layer));
    for (const std::string& message : updates.messages) show_message(message);
    if (message_age_.seconds() > message_seconds) message_.clear();
    status_ = std::move(updates.status);
  }

  void present() {
    const View& view = navigator_.view();
    std::string activity = status_.progress.empty() ? "drawing" : status_.progress;
    if (finder_) {
      activity = fmt::format("finding a minibrot {:.0f}% (Esc cancels)", 100 * finder_->progress());
    } else if (!status_.busy && status_.frame_seconds) {
      activity = format_seconds(*status_.frame_seconds);
    }
    const Lines lines{position_line(view, layers_, pointer_.position()),
                      settings_line(status_.resolved ? std::optional(shown()) : std::nullopt,
                                    devices(), activity)};
    Lines bottom = captions_ == Captions::none ? Lines{} : lines;
    if (!message_.empty() && !flags_.quiet) bottom.insert(bottom.begin(), message_);
    if (prompt_)
      bottom.insert(bottom.begin(), "Width, or width x height, then Enter: " + *prompt_ + "_");
    window_.present(layers_, view, captions_ == Captions::help ? help_lines() : Lines{}, bottom,
                    fmt::format("clproof: {}, {}", lines[0], lines[1]));
  }

  const DeviceFlags& flags_;
  const PicturePaths& paths_;
  Window window_;
  Navigator navigator_;
  Pointer pointer_;
  Layers layers_;
  Painter painter_;

  std::optional<MinibrotFinder> finder_;
  /// The time since a search ended.
  std::optional<Stopwatch> found_;
  /// What the user has typed of a size to save at, while that is being asked for.
  std::optional<std::string> prompt_;

  Painter::Status status_;
  bool open_ = true;
  Captions captions_ = Captions::help;
  std::string message_;
  Stopwatch message_age_;
};

Exit run_viewer(std::vector<std::string> words) {
  Arguments arguments("clproof view",
                      "Explore the Mandelbrot set in a window; s saves the files named here");
  PicturePaths paths;
  SceneFlags scene_flags;
  DeviceFlags flags;
  paths.declare(arguments, "mandelbrot-1.png and so on");
  scene_flags.declare(arguments);
  flags.declare(arguments, DeviceFlags::all_offered);
  if (!arguments.parse(std::move(words))) return Exit::done;

  RequestedScene start = scene_flags.request(flags.quiet);
  if (!flags.dump.empty()) {
    RenderEngine renderer({devices_for(start, flags).front()}, flags.build);
    start.scene.precision = start.forced_precision;
    return dump_program("view", flags, renderer.prepare(renderer.resolve(start.scene)));
  }
  Report report("view", flags);
  Viewer viewer(start, flags, paths);
  report.add_devices(viewer.devices());
  const Exit code = viewer.run();
  report.json["last_view"] = command_for(viewer.scene());
  return report.finish(code);
}

}  // namespace
}  // namespace clproof::viewer

int main(int argc, char** argv) {
  return clproof::run_process(argc, argv, clproof::viewer::run_viewer);
}
