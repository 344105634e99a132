#include "driver/suites/half/cases.hpp"

#include <fmt/core.h>

#include <array>

namespace clproof::driver::half {
namespace {

void add(std::vector<Case>& cases, Case base, KernelShape shape) {
  const bool needs_unaligned =
      shape == KernelShape::shifted || shape == KernelShape::invariant_shifted;
  base.shape = shape;
  if (!needs_unaligned || !base.aligned) cases.push_back(base);
}

void add_loads(std::vector<Case>& cases, Case load) {
  for (const Space space : all_spaces) {
    load.space = space;
    cases.push_back(load);
    if (space != Space::in_global) continue;
    for (const KernelShape shape : {KernelShape::invariant, KernelShape::invariant_shifted,
                                    KernelShape::arithmetic, KernelShape::tiny}) {
      add(cases, load, shape);
    }
  }
}

// Shapes that only change a launch's arguments are free. The others each cost a compilation, so
// they are tried from floats to global memory, where the optimiser does most.
void add_stores(std::vector<Case>& cases, Case store) {
  for (const Space space : {Space::in_global, Space::in_local, Space::in_private}) {
    for (const ScalarType source : {ScalarType::float32, ScalarType::float64}) {
      store.space = space;
      store.source = source;
      add(cases, store, KernelShape::plain);
      add(cases, store, KernelShape::shifted);
      // Only these widths can leave a word half written.
      if (space != Space::in_private && store.pitch() % 2 == 1)
        add(cases, store, KernelShape::adjacent);
      if (space != Space::in_global) continue;
      if (source == ScalarType::float32 || store.rounding == Rounding::standard) {
        for (const KernelShape shape :
             {KernelShape::invariant, KernelShape::invariant_shifted, KernelShape::arithmetic}) {
          add(cases, store, shape);
        }
      }
      if (source != ScalarType::float32) continue;
      add(cases, store, KernelShape::tiny);
      add(cases, store, KernelShape::exhaustive);
      if (store.rounding == Rounding::standard) add(cases, store, KernelShape::round_trip);
    }
  }
}

}  // namespace

std::string Case::function() const {
  return fmt::format("v{}{}_half{}{}", store ? "store" : "load", aligned ? "a" : "",
                     width_suffix(width), rounding_suffix(rounding));
}

std::string Case::name() const {
  constexpr std::array shapes{"",
                              "/shifted",
                              "/adjacent",
                              "/invariant",
                              "/invariant-shifted",
                              "/arithmetic",
                              "/round-trip",
                              "/tiny",
                              "/exhaustive"};
  const char* type = source == ScalarType::float64 ? "/double" : "/float";
  return fmt::format("half/{}/{}{}{}", function(), space_name(space), store ? type : "",
                     shapes.at(static_cast<std::size_t>(shape)));
}

std::vector<Case> all_cases() {
  std::vector<Case> loads;
  std::vector<Case> stores;
  for (const bool aligned : {false, true}) {
    for (const std::size_t width : all_widths) {
      if (aligned && width == 1) continue;  // OpenCL C has no scalar aligned form.
      add_loads(loads, {.aligned = aligned, .width = width});
      for (const Rounding rounding : all_roundings) {
        add_stores(stores,
                   {.store = true, .aligned = aligned, .width = width, .rounding = rounding});
      }
    }
  }
  append(loads, stores);
  return loads;
}

}  // namespace clproof::driver::half
