#include "navigator.hpp"

#include "mandelbrot/rendering/decimal.hpp"
#include "mandelbrot/rendering/limits.hpp"

#include <algorithm>
#include <utility>

namespace clproof {
namespace {

constexpr std::size_t most_steps_kept = 1000;
constexpr long size_digits = 9;
// Enough for a size times a column, so that a round place stays exact.
constexpr long shift_digits = 15;

// Only the move is rounded, so the centre keeps all the digits that it had.
void shift_centre(View& view, const mpq_class& step, std::complex<double> steps) {
  const auto shift = [&](std::string& part, double by) {
    const mpq_class move = parse_decimal(to_decimal(step * mpq_class(by), shift_digits), "");
    if (move != 0) part = exact_decimal(parse_decimal(part, "") + move);
  };
  shift(view.x, steps.real());
  shift(view.y, steps.imag());
}

std::uint32_t allowed_cap(std::uint64_t cap) {
  return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(cap, 1, UINT32_MAX));
}

}  // namespace

Navigator::Navigator(const AskedScene& start) : start_{start.scene, start.scene.view.size} {
  Scene& scene = start_.scene;
  scene.precision = start.forced_precision;
  start_.stored_cap = start.scale_is_stored && !start.cap_is_flagged;
  start_.stored_scale = start.scale_is_stored && !start.scale_is_flagged;
  if (!start.cap_is_flagged) start_.base_cap = *scene.max_iterations;
  if (!start.scale_is_stored && !start.cap_is_flagged) scene.max_iterations.reset();
  if (!start.scale_is_stored && !start.scale_is_flagged) scene.colour_scale.reset();
  now_ = start_;
}

Wish Navigator::wish() const {
  const bool holds = now_.doublings == 0 || (now_.raised && now_.doublings > 0);
  return {now_.scene, holds ? now_.base_cap : 0, now_.base_cap};
}

void Navigator::change(const State& next) {
  validate(next.scene);
  if (next == now_) return;
  if (std::exchange(step_is_new_, false)) past_.push_back(now_);
  if (past_.size() > most_steps_kept) past_.pop_front();
  future_.clear();
  now_ = next;
}

bool Navigator::travel(std::deque<State>& from, std::deque<State>& to) {
  if (from.empty()) return false;
  const State next = resized(from.back(), view().width, view().height);
  from.pop_back();
  to.push_back(std::exchange(now_, next));
  return true;
}

void Navigator::move_to(State next) {
  if (std::exchange(next.stored_cap, false)) next.scene.max_iterations.reset();
  if (std::exchange(next.stored_scale, false)) next.scene.colour_scale.reset();
  change(next);
}

void Navigator::pan(Pixel by) {
  const Geometry geometry(view());
  const Pixel centre = middle() - by;
  State next = now_;
  shift_centre(next.scene.view, geometry.step, geometry.offset(centre.real(), centre.imag()));
  move_to(next);
}

void Navigator::zoom(double doublings, Pixel fixed) {
  State next = now_;
  View& zoomed = next.scene.view;
  next.doublings += doublings;
  const mpq_class size = parse_decimal(next.base_size, "") * two_to_the(-next.doublings);
  zoomed.size = next.doublings == 0 ? next.base_size : to_decimal(size, size_digits);
  const Geometry geometry(view());
  shift_centre(zoomed, geometry.step - Geometry(zoomed).step,
               geometry.offset(fixed.real(), fixed.imag()));
  move_to(next);
}

void Navigator::go_to(const Minibrot& minibrot) {
  State next = now_;
  next.scene.view = minibrot.view;
  next.base_size = minibrot.view.size;
  next.doublings = 0;
  next.base_cap = cap_for_minibrot(minibrot.period);
  next.raised = false;
  begin_step();
  move_to(next);
}

Navigator::State Navigator::resized(State state, std::uint32_t width, std::uint32_t height) {
  View& changed = state.scene.view;
  if (width != changed.width) {
    for (std::string* size : {&state.base_size, &changed.size})
      *size = to_decimal(parse_decimal(*size, "") * width / changed.width, size_digits);
  }
  changed.width = width;
  changed.height = height;
  validate(state.scene);
  return state;
}

void Navigator::resize(std::uint32_t width, std::uint32_t height) {
  now_ = resized(now_, width, height);
}

void Navigator::raise_cap(std::uint64_t cap) {
  if (now_.scene.max_iterations && !now_.stored_cap) return fix_cap(cap);
  State next{now_.scene, view().size, 0, allowed_cap(cap), true, false, now_.stored_scale};
  next.scene.max_iterations.reset();
  change(next);
}

void Navigator::fix_cap(std::uint64_t cap) {
  State next = now_;
  next.scene.max_iterations = allowed_cap(cap);
  next.stored_cap = false;
  change(next);
}

void Navigator::fix_colour_scale(const ColourScale& scale) {
  State next = now_;
  next.scene.colour_scale = scale;
  next.stored_scale = false;
  change(next);
}

void Navigator::follow() {
  State next = now_;
  next.scene.max_iterations.reset();
  next.scene.colour_scale.reset();
  next.base_cap = 0;
  change(next);
}

void Navigator::next_palette() {
  std::vector<std::string> names = palette_names();
  const Scene& first = start_.scene;
  if (!first.colours.empty()) names.push_back(first.palette);
  State next = now_;
  Scene& scene = next.scene;
  const auto place = std::find(names.begin(), names.end(), scene.palette) - names.begin();
  scene.palette = names[(place + 1) % names.size()];
  scene.colours = scene.palette == first.palette ? first.colours : std::vector<std::uint32_t>();
  change(next);
}

void Navigator::next_shading() {
  // The first press gives the most, and the rest need no iterating.
  State next = now_;
  const int kind = static_cast<int>(next.scene.shading);
  next.scene.shading = kind == 0 ? Shading::both : static_cast<Shading>(kind - 1);
  change(next);
}

void Navigator::reset() {
  State next = start_;
  next.scene.view.width = view().width;
  next.scene.view.height = view().height;
  change(next);
}

}  // namespace clproof
