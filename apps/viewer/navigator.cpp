#include "navigator.hpp"

#include <algorithm>

namespace clproof::viewer {
namespace {

constexpr std::size_t max_undo_steps = 1000;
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

std::uint32_t clamp_iterations(std::uint64_t max_iterations) {
  return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(max_iterations, 1, UINT32_MAX));
}

}  // namespace

Navigator::Navigator(const RequestedScene& start) : start_{start.scene, start.scene.view.size} {
  Scene& scene = start_.scene;
  scene.precision = start.forced_precision;
  start_.stored_iterations = start.scale_is_stored && !start.user_set_iterations;
  start_.stored_scale = start.scale_is_stored && !start.user_set_scale;
  if (!start.user_set_iterations) start_.base_iterations = scene.max_iterations.value_or(0);
  if (!start.scale_is_stored && !start.user_set_iterations) scene.max_iterations.reset();
  if (!start.scale_is_stored && !start.user_set_scale) scene.colour_scale.reset();
  now_ = start_;
}

ViewRequest Navigator::request() const {
  const bool holds = now_.doublings == 0 || (now_.raised && now_.doublings > 0);
  return {now_.scene, holds ? now_.base_iterations : 0, now_.base_iterations};
}

void Navigator::change(const State& next) {
  validate(next.scene);
  if (next == now_) return;
  if (std::exchange(step_is_new_, false)) past_.push_back(now_);
  if (past_.size() > max_undo_steps) past_.pop_front();
  future_.clear();
  now_ = next;
}

bool Navigator::step_through_history(std::deque<State>& from, std::deque<State>& to) {
  if (from.empty()) return false;
  const State next = resized(from.back(), view().width, view().height);
  from.pop_back();
  to.push_back(std::exchange(now_, next));
  return true;
}

void Navigator::move_to(State next) {
  if (std::exchange(next.stored_iterations, false)) next.scene.max_iterations.reset();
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
  next.base_iterations = iterations_for_minibrot(minibrot.period);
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

void Navigator::raise_max_iterations(std::uint64_t max_iterations) {
  if (now_.scene.max_iterations && !now_.stored_iterations)
    return fix_max_iterations(max_iterations);
  State next{now_.scene, view().size,      0, clamp_iterations(max_iterations), true,
             false,      now_.stored_scale};
  next.scene.max_iterations.reset();
  change(next);
}

void Navigator::fix_max_iterations(std::uint64_t max_iterations) {
  State next = now_;
  next.scene.max_iterations = clamp_iterations(max_iterations);
  next.stored_iterations = false;
  change(next);
}

void Navigator::fix_colour_scale(const ColourScale& scale) {
  State next = now_;
  next.scene.colour_scale = scale;
  next.stored_scale = false;
  change(next);
}

void Navigator::make_automatic() {
  State next = now_;
  next.scene.max_iterations.reset();
  next.scene.colour_scale.reset();
  next.base_iterations = 0;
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

}  // namespace clproof::viewer
