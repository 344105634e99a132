#pragma once

#include "mandelbrot/locations/scene_settings.hpp"
#include "mandelbrot/rendering/scene.hpp"

#include <complex>
#include <cstdint>
#include <deque>
#include <string>

namespace clproof::viewer {

// Nearly every line of the viewer uses the Mandelbrot library.
using namespace mandelbrot;

/// What the user wants to see. An iteration limit or a colour scale that the scene leaves out
/// follows the view.
struct ViewRequest {
  Scene scene;
  /// The floor of an iteration limit that follows the view.
  std::uint32_t min_iterations = 0;
  /// The limit to use if the highest automatic one is too low.
  std::uint32_t fallback_iterations = 0;

  bool operator==(const ViewRequest&) const = default;
};

/// A position in the window, in pixels: the column and the row.
using Pixel = std::complex<double>;

/// The scene that the user is steering. A move past a limit throws InputError and changes nothing.
/// A move and its opposite give the very same view again.
class Navigator {
 public:
  explicit Navigator(const RequestedScene& start);

  const View& view() const { return now_.scene.view; }
  ViewRequest request() const;
  Pixel middle() const { return {view().width / 2.0, view().height / 2.0}; }

  /// Moves the picture by so many pixels.
  void pan(Pixel by);
  /// Magnifies by 2^doublings, keeping the point at `fixed` in its place.
  void zoom(double doublings, Pixel fixed);
  void go_to(const Minibrot& minibrot);
  /// Keeps the centre and the scale.
  void resize(std::uint32_t width, std::uint32_t height);

  /// If the iteration limit follows the view, it goes on doing so, with this as its floor.
  void raise_max_iterations(std::uint64_t max_iterations);
  void fix_max_iterations(std::uint64_t max_iterations);
  void fix_colour_scale(const ColourScale& scale);
  /// Lets the iteration limit and the colour scale follow the view again.
  void make_automatic();
  void next_palette();
  void next_shading();
  /// Goes back to the start, in the window's present size.
  void reset();

  /// The changes from now to the next call are undone together.
  void begin_step() { step_is_new_ = true; }
  /// These give false if there is no such step.
  bool undo() { return step_through_history(past_, future_); }
  bool redo() { return step_through_history(future_, past_); }

 private:
  struct State {
    Scene scene;
    /// The view's size is this over 2^doublings, so that no rounding builds up.
    std::string base_size;
    double doublings = 0;
    /// The iteration limit that a location or a minibrot has at the base size. It may be far more
    /// than the views below need, and an orbit of that length takes gigabytes.
    std::uint32_t base_iterations = 0;
    /// Whether the user raised that limit, so that it holds below the base size too.
    bool raised = false;
    /// Whether the scene's iteration limit and colour scale are a PNG's own, which hold only until
    /// a move.
    bool stored_iterations = false;
    bool stored_scale = false;

    bool operator==(const State&) const = default;
  };

  void change(const State& next);
  bool step_through_history(std::deque<State>& from, std::deque<State>& to);
  void move_to(State next);
  static State resized(State state, std::uint32_t width, std::uint32_t height);

  State start_;
  State now_;
  std::deque<State> past_;
  std::deque<State> future_;
  bool step_is_new_ = true;
};

}  // namespace clproof::viewer
