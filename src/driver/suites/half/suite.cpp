#include "driver/catalogue.hpp"

#include "driver/suites/half/cases.hpp"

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

// Every function in every address space, each with one rounding, in the shapes that find most.
bool is_quick(const Case& test) {
  const bool plain = test.shape == KernelShape::plain;
  if (!test.store) return plain || test.shape == KernelShape::invariant_shifted;
  const std::size_t turn =
      test.width + (test.aligned ? 1 : 0) + static_cast<std::size_t>(test.space);
  if (static_cast<std::size_t>(test.rounding) != turn % 5) return false;
  if (test.source == ScalarType::float64) return plain && test.space == Space::in_global;
  return test.shape != KernelShape::tiny && test.shape != KernelShape::round_trip;
}

// Cases with one name here can be in one program.
std::string batch_of(const Case& test) {
  if (test.shape == KernelShape::exhaustive) {
    return fmt::format("half sweep {}", static_cast<int>(test.rounding));
  }
  // Tiny launches have their own work-group size, for which some drivers compile again.
  return fmt::format("half {} {} {}{}", test.store ? "store" : "load", space_name(test.space),
                     name_of(test.input()), test.shape == KernelShape::tiny ? " tiny" : "");
}

CaseInfo info_of(const Case& test) {
  CaseInfo info{.name = test.name(),
                .batch = batch_of(test),
                .quick = is_quick(test),
                .timed = test.shape == KernelShape::plain};
  info.requirements = {.fp64 = test.input() == ScalarType::float64,
                       .round_to_nearest = test.shape == KernelShape::arithmetic};
  info.family = test.store ? "half stores" : "half loads";
  info.traits = {static_cast<int>(test.aligned),  static_cast<int>(test.width),
                 static_cast<int>(test.rounding), static_cast<int>(test.space),
                 static_cast<int>(test.source),   static_cast<int>(test.shape)};
  if (test.shape == KernelShape::plain)
    info.cost += static_cast<double>(test.width) * (test.store ? 0.5 : 0.1);
  if (test.shape == KernelShape::exhaustive) {
    info.extends = "half/" + test.function() + '/';
    info.cost = 1000;
    info.quick = true;
  }
  return info;
}

class HalfSuite : public Suite {
 public:
  HalfSuite() {
    for (const Case& test : all_cases()) by_name_.emplace(test.name(), test);
  }

  std::vector<CaseInfo> cases() const override { return transformed(all_cases(), info_of); }

  RunCase build(const std::vector<std::string>& names, TestContext& context) override {
    const Case& first = by_name_.at(names.at(0));
    if (first.shape == KernelShape::exhaustive) {
      return
          [this, &context](const std::string& name) { return sweep(by_name_.at(name), context); };
    }
    const auto batch =
        transformed(names, [&](const std::string& name) { return by_name_.at(name); });
    const DeviceInfo& device = context.device().info();
    Probe probe(batch, device);
    probe.group_size = context.kernel({.source = probe.source}, "probe")
                           .padded_range({1}, probe.group_size)
                           .local[0];
    // Some drivers finish compiling only at the first launch.
    context.execute(idle_plan(first, probe));

    Streams& streams = streams_
                           .try_emplace({context.device().handle(), context.seed()},
                                        context.device(), context.seed())
                           .first->second;
    return [this, &context, &device, &streams, probe](const std::string& name) {
      const Case& test = by_name_.at(name);
      return context.execute_all(plans_of(test, probe, streams.of(test), device));
    };
  }

 private:
  std::map<std::string, Case> by_name_;
  std::map<std::pair<cl_device_id, std::uint64_t>, Streams> streams_;
};

}  // namespace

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

std::unique_ptr<clproof::Suite> clproof::driver::make_half_suite() {
  return std::make_unique<half::HalfSuite>();
}
