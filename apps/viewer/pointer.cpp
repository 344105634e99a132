#include "pointer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace clproof::viewer {
namespace {

constexpr double drag_pixels = 3;
constexpr double hold_seconds = 0.25;
constexpr double doublings_per_second = 1.5;
constexpr double doublings_per_notch = 0.5;
// Turns of the wheel that are closer together are undone as one.
constexpr double wheel_pause_seconds = 0.5;

}  // namespace

void Pointer::press(Button button, Pixel at) {
  navigator_.begin_step();
  state_ = button == Button::left ? State::pressed : State::zooming_out;
  at_ = pressed_at_ = at;
  held_seconds_ = 0;
}

void Pointer::move(Pixel to) {
  inside_ = true;
  Pixel from = std::exchange(at_, to).value_or(to);
  if (state_ == State::pressed && std::abs(to - pressed_at_) > drag_pixels) {
    state_ = State::dragging;
    from = pressed_at_;
  }
  if (state_ == State::dragging) navigator_.pan(to - from);
}

void Pointer::turn_wheel(double notches) {
  if (!wheel_ || wheel_->seconds() > wheel_pause_seconds) navigator_.begin_step();
  wheel_.emplace();
  navigator_.zoom(doublings_per_notch * notches, at_.value_or(navigator_.middle()));
}

Pixel Pointer::edge_velocity() const {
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

bool Pointer::is_active() const {
  return (state_ != State::idle && state_ != State::dragging) || edge_velocity() != 0.0;
}

void Pointer::advance(double seconds) {
  held_seconds_ += seconds;
  if (state_ == State::pressed && held_seconds_ > hold_seconds) state_ = State::zooming_in;
  if (state_ == State::zooming_in || state_ == State::zooming_out) {
    const double doublings =
        doublings_per_second * (state_ == State::zooming_in ? seconds : -seconds);
    navigator_.zoom(doublings, at_.value_or(navigator_.middle()));
  }
  if (edge_velocity() != 0.0) navigator_.pan(edge_velocity() * seconds);
}

}  // namespace clproof::viewer
