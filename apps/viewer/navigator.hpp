#pragma once

#include "mandelbrot/rendering/geometry.hpp"
#include "pictures/scene_flags.hpp"
#include "view_request.hpp"

#include <complex>
#include <cstdint>
#include <deque>
#include <string>

namespace clproof {

/// A place in the window, in pixels: the column and the row.
using Pixel = std::complex<double>;

/// The scene that the user is steering. A move past a limit throws InputError and changes nothing.
/// A move and its opposite give the very same view again.
class Navigator {
 public:
  explicit Navigator(const AskedScene& start);

  const View& view() const { return now_.scene.view; }
  Wish wish() const;
  Pixel middle() const { return {view().width / 2.0, view().height / 2.0}; }

  /// Moves the picture by so many pixels.
  void pan(Pixel by);
  /// Magnifies by 2^doublings, keeping the point at `fixed` in its place.
  void zoom(double doublings, Pixel fixed);
  void go_to(const Minibrot& minibrot);
  /// Keeps the centre and the scale.
  void resize(std::uint32_t width, std::uint32_t height);

  /// A cap that follows the view goes on doing so from there up.
  void raise_cap(std::uint64_t cap);
  void fix_cap(std::uint64_t cap);
  void fix_colour_scale(const ColourScale& scale);
  /// Lets the cap and the colour scale follow the view again.
  void follow();
  void next_palette();
  void next_shading();
  /// Back to the start, in the window's present size.
  void reset();

  /// The changes from now to the next call are undone together.
  void begin_step() { step_is_new_ = true; }
  /// These give false if there is no such step.
  bool undo() { return travel(past_, future_); }
  bool redo() { return travel(future_, past_); }

 private:
  struct State {
    Scene scene;
    /// The view's size is this over 2^doublings, so that no rounding builds up.
    std::string base_size;
    double doublings = 0;
    /// The cap that a location or a minibrot has at the base size. It may be far more than the
    /// views below need, and an orbit of that length takes gigabytes.
    std::uint32_t base_cap = 0;
    /// Whether the user asked for that, so that it holds below the base size too.
    bool raised = false;
    /// Whether the scene's cap and colour scale are a PNG's own, which hold only until a move.
    bool stored_cap = false;
    bool stored_scale = false;

    bool operator==(const State&) const = default;
  };

  void change(const State& next);
  bool travel(std::deque<State>& from, std::deque<State>& to);
  void move_to(State next);
  static State resized(State state, std::uint32_t width, std::uint32_t height);

  State start_;
  State now_;
  std::deque<State> past_;
  std::deque<State> future_;
  bool step_is_new_ = true;
};

}  // namespace clproof
