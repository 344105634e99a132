#pragma once

#include <clproof/timing.hpp>
#include "navigator.hpp"

#include <SDL.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

namespace clproof::viewer {

/// Turns the mouse into moves. The left button pans if it is dragged, and zooms in if it is held.
class Pointer {
 public:
  explicit Pointer(Navigator& navigator) : navigator_(navigator) {}

  /// Ignores events that are not the mouse's.
  void handle(const SDL_Event& event) {
    if (event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_LEAVE)
      inside_ = false;
    if (event.type == SDL_MOUSEMOTION) move(Pixel(event.motion.x, event.motion.y));
    if (event.type == SDL_MOUSEBUTTONDOWN) press(event.button);
    if (event.type == SDL_MOUSEBUTTONUP) state_ = State::idle;
    if (event.type == SDL_MOUSEWHEEL) turn_wheel(event.wheel.preciseY);
  }

  /// Gives the new setting.
  bool toggle_edge_panning() { return edge_panning_ = !edge_panning_; }

  /// Gives nothing while the pointer is outside the window.
  std::optional<Pixel> position() const { return inside_ ? at_ : std::nullopt; }

  /// Whether time alone will change the view.
  bool is_active() const {
    return (state_ != State::idle && state_ != State::dragging) || edge_velocity() != 0.0;
  }

  void advance(double seconds) {
    held_seconds_ += seconds;
    if (state_ == State::pressed && held_seconds_ > hold_seconds) state_ = State::zooming_in;
    if (state_ == State::zooming_in || state_ == State::zooming_out) {
      const double doublings =
          doublings_per_second * (state_ == State::zooming_in ? seconds : -seconds);
      navigator_.zoom(doublings, at_.value_or(navigator_.middle()));
    }
    if (edge_velocity() != 0.0) navigator_.pan(edge_velocity() * seconds);
  }

 private:
  enum class State { idle, pressed, dragging, zooming_in, zooming_out };

  static constexpr double drag_pixels = 3;
  static constexpr double hold_seconds = 0.25;
  static constexpr double doublings_per_second = 1.5;
  static constexpr double doublings_per_notch = 0.5;
  // Turns of the wheel that are closer together are undone as one.
  static constexpr double wheel_pause_seconds = 0.5;

  void press(const SDL_MouseButtonEvent& event) {
    if (event.button != SDL_BUTTON_LEFT && event.button != SDL_BUTTON_RIGHT) return;
    navigator_.begin_step();
    state_ = event.button == SDL_BUTTON_LEFT ? State::pressed : State::zooming_out;
    at_ = pressed_at_ = Pixel(event.x, event.y);
    held_seconds_ = 0;
  }

  void move(Pixel to) {
    inside_ = true;
    Pixel from = std::exchange(at_, to).value_or(to);
    if (state_ == State::pressed && std::abs(to - pressed_at_) > drag_pixels) {
      state_ = State::dragging;
      from = pressed_at_;
    }
    if (state_ == State::dragging) navigator_.pan(to - from);
  }

  void turn_wheel(double notches) {
    if (!wheel_ || wheel_->seconds() > wheel_pause_seconds) navigator_.begin_step();
    wheel_.emplace();
    navigator_.zoom(doublings_per_notch * notches, at_.value_or(navigator_.middle()));
  }

  // The speed of panning, in pixels per second.
  Pixel edge_velocity() const {
    if (!edge_panning_ || !inside_ || state_ == State::dragging) return 0;
    // Nothing in the middle half, and up to half the window a second at the edge.
    const auto along = [](double at, double middle) {
      const double beyond = std::clamp(2 * std::abs(at - middle) - middle, 0.0, middle);
      return std::copysign(beyond, middle - at);
    };
    const Pixel at = at_.value_or(navigator_.middle());
    return {along(at.real(), navigator_.middle().real()),
            along(at.imag(), navigator_.middle().imag())};
  }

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
