#pragma once

#include <clproof/timing.hpp>
#include "navigator.hpp"

#include <optional>

namespace clproof::viewer {

/// Turns the mouse into moves. The left button pans if it is dragged, and zooms in if it is held.
class Pointer {
 public:
  enum class Button { left, right };

  explicit Pointer(Navigator& navigator) : navigator_(navigator) {}

  void press(Button button, Pixel at);
  void release() { state_ = State::idle; }
  void move(Pixel to);
  void leave() { inside_ = false; }
  void turn_wheel(double notches);
  /// Gives the new setting.
  bool toggle_edge_panning() { return edge_panning_ = !edge_panning_; }

  /// Gives nothing while the pointer is outside the window.
  std::optional<Pixel> position() const { return inside_ ? at_ : std::nullopt; }

  /// Whether time alone will change the view.
  bool is_active() const;
  void advance(double seconds);

 private:
  enum class State { idle, pressed, dragging, zooming_in, zooming_out };

  /// The speed of panning, in pixels per second.
  Pixel edge_velocity() const;

  Navigator& navigator_;
  State state_ = State::idle;
  std::optional<Pixel> at_;
  Pixel pressed_at_;
  double held_seconds_ = 0;
  /// The time since the wheel was last turned.
  std::optional<Stopwatch> wheel_;
  bool inside_ = false;
  bool edge_panning_ = false;
};

}  // namespace clproof::viewer
