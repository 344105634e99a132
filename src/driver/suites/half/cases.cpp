#include "driver/suites/half/cases.hpp"

#include <fmt/core.h>

#include <array>

namespace clproof::driver::half {
namespace {

constexpr std::array roundings{Rounding::standard, Rounding::nearest_even, Rounding::toward_zero,
                               Rounding::upward, Rounding::downward};

void add(std::vector<Case>& cases, Case base, KernelShape shape) {
  const bool needs_unaligned =
      shape == KernelShape::shifted || shape == KernelShape::invariant_shifted;
  base.shape = shape;
  if (!needs_unaligned || !base.aligned) cases.push_back(base);
}

void add_loads(std::vector<Case>& cases, Case load) {
  for (const Space space : {Space::global, Space::local, Space::private_, Space::constant}) {
    load.space = space;
    cases.push_back(load);
    if (space != Space::global) continue;
    for (const KernelShape shape : {KernelShape::invariant, KernelShape::invariant_shifted,
                                    KernelShape::arithmetic, KernelShape::tiny}) {
      add(cases, load, shape);
    }
  }
}

// Shapes that only change a launch's arguments are free. The others each cost a compilation, so
// they are tried from floats to global memory, where the optimiser does most.
void add_stores(std::vector<Case>& cases, Case store) {
  for (const Space space : {Space::global, Space::local, Space::private_}) {
    for (const ScalarType source : {ScalarType::float32, ScalarType::float64}) {
      store.space = space;
      store.source = source;
      add(cases, store, KernelShape::plain);
      add(cases, store, KernelShape::shifted);
      // Only these widths can leave a word half written.
      if (space != Space::private_ && store.pitch() % 2 == 1)
        add(cases, store, KernelShape::adjacent);
      if (space != Space::global) continue;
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

std::string_view name_of(Space space) {
  constexpr std::array names{"global", "local", "private", "constant"};
  return names.at(static_cast<std::size_t>(space));
}

std::string Case::function() const {
  constexpr std::array suffixes{"", "_rte", "_rtz", "_rtp", "_rtn"};
  return fmt::format("v{}{}_half{}{}", store ? "store" : "load", aligned ? "a" : "",
                     width == 1 ? "" : std::to_string(width),
                     suffixes.at(static_cast<std::size_t>(rounding)));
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
  return fmt::format("half/{}/{}{}{}", function(), name_of(space), store ? type : "",
                     shapes.at(static_cast<std::size_t>(shape)));
}

std::vector<Case> all_cases() {
  std::vector<Case> loads;
  std::vector<Case> stores;
  for (const bool aligned : {false, true}) {
    for (const std::size_t width : {1, 2, 3, 4, 8, 16}) {
      if (aligned && width == 1) continue;  // OpenCL C has no scalar aligned form.
      add_loads(loads, {.aligned = aligned, .width = width});
      for (const Rounding rounding : roundings) {
        add_stores(stores,
                   {.store = true, .aligned = aligned, .width = width, .rounding = rounding});
      }
    }
  }
  loads.insert(loads.end(), stores.begin(), stores.end());
  return loads;
}

}  // namespace clproof::driver::half
