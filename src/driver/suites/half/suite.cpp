#include "driver/catalogue.hpp"

#include "driver/suites/half/plans.hpp"

#include <map>

namespace clproof::driver::half {
namespace {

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
  HalfSuite() : all_(all_cases()) {
    for (const Case& test : all_) by_name_.emplace(test.name(), test);
  }

  std::vector<CaseInfo> cases() const override { return transformed(all_, info_of); }

  RunCase build(const std::vector<std::string>& names, TestContext& context) override {
    const Case& first = by_name_.at(names.at(0));
    if (first.shape == KernelShape::exhaustive) {
      return
          [this, &context](const std::string& name) { return sweep(by_name_.at(name), context); };
    }
    const auto batch =
        transformed(names, [&](const std::string& name) { return by_name_.at(name); });
    const DeviceInfo& device = context.device().info();
    const BatchSource source(batch, device);
    const std::size_t group_size = context.kernel({.source = source.text}, "probe")
                                       .padded_range({1}, group_size_for(first, device))
                                       .local[0];
    // Some drivers finish compiling only at the first launch.
    context.execute(idle_plan(first, source, group_size));

    Streams& streams = streams_
                           .try_emplace({context.device().handle(), context.seed()},
                                        context.device(), context.seed())
                           .first->second;
    return [this, &context, &device, &streams, source, group_size](const std::string& name) {
      const Case& test = by_name_.at(name);
      return context.execute_all(plans_of(test, source, streams.of(test), device, group_size));
    };
  }

 private:
  std::vector<Case> all_;
  std::map<std::string, Case> by_name_;
  std::map<std::pair<cl_device_id, std::uint64_t>, Streams> streams_;
};

}  // namespace
}  // namespace clproof::driver::half

std::unique_ptr<clproof::Suite> clproof::driver::make_half_suite() {
  return std::make_unique<half::HalfSuite>();
}
