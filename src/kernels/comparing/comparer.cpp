#include "kernels/comparing/comparer.hpp"

#include "core/runtime/features.hpp"
#include "kernels/comparing/variants.hpp"

namespace clproof::kernels {
namespace {

BuildComparison allowed_because(std::string reason) {
  return {BuildComparison::Outcome::allowed, std::move(reason)};
}

bool may_filter(const TestPlan& plan, const sanitizer::Outline& outline) {
  bool is_linear = outline.source.find("CLK_FILTER_LINEAR") != std::string::npos;
  for (const Launch& launch : plan.launches) {
    for (const Argument& argument : launch.arguments)
      is_linear |= argument.sampler.filter == CL_FILTER_LINEAR;
  }
  return is_linear && outline.calls("read_image[fh]");
}

bool shares_restricted_memory(const TestPlan& plan, const sanitizer::Outline& outline) {
  for (std::size_t launch = 0; launch < plan.launches.size(); ++launch) {
    const std::vector<Argument>& all = plan.launches[launch].arguments;
    for (std::size_t index = 0; index < all.size(); ++index) {
      const auto is_same = [&](const Argument& each) {
        return each.kind == Argument::Kind::buffer && each.number == all[index].number;
      };
      if (outline.parameters.at(launch).at(index).is_restrict && is_same(all[index]) &&
          std::ranges::count_if(all, is_same) > 1)
        return true;
    }
  }
  return false;
}

std::string doubt_about(const TestPlan& plan, const sanitizer::Outline& outline,
                        const OtherBuild& other) {
  if (shares_restricted_memory(plan, outline))
    return "a restrict pointer shares its buffer with another; drop restrict";
  if (other.is_on_reference_device && outline.has_floats && outline.calls("as_*"))
    return "each driver chooses the bits of a NaN, which as_ functions show";
  return "";
}

}  // namespace

std::optional<BuildComparison> BuildComparer::freedom_of(const TestPlan& plan,
                                                         const OtherBuild& other) {
  const auto kept = sanitizer_.instrumenter.outline(plan);
  const sanitizer::Outline& outline = *kept;
  if (outline.depends_on_order)
    return allowed_because("its results may depend on the order of its atomics");
  if (outline.hides_padding) return allowed_because("it may store padding through a cast");
  if (outline.calls("*sub_group*"))
    return allowed_because("a driver chooses the size of its sub-groups");
  const auto has_no_size = [](const Launch& launch) { return launch.range.local.empty(); };
  if (std::ranges::any_of(plan.launches, has_no_size) && outline.calls("get_*local_* *group*"))
    return allowed_because("a driver chooses the size of its work-groups");
  if (outline.has_floats && outline.calls("work_group_reduce_add work_group_scan_*_add"))
    return allowed_because("a driver chooses the order of a work-group's sum");
  if (other.is_on_reference_device && may_filter(plan, outline))
    return allowed_because("a driver chooses the accuracy of linear filtering");
  return std::nullopt;
}

Sanitizer& BuildComparer::sanitizer_for(const OtherBuild& build) {
  if (!build.is_on_reference_device) return sanitizer_;
  if (sanitizer_elsewhere_) return *sanitizer_elsewhere_;
  return sanitizer_elsewhere_.emplace(
      elsewhere_.emplace(context_.on(Context(reference_device_.value().open()))));
}

Contents BuildComparer::run_in_stage(const TestPlan& plan, const OtherBuild& build,
                                     const std::string& stage) {
  context_.announce_stage(stage.empty() ? JobStage::none : JobStage::reference, stage);

  Contents results;
  if (build.is_rewritten) {
    const Sanitization found =
        sanitizer_for(build).sanitize(plan, {}, &results, build.is_unoptimised);
    if (!found.is_complete()) throw sanitizer::Obstacle(found.obstacle);
    if (found.has_error()) throw sanitizer::Obstacle("the sanitizer finds an error in it");
  } else {
    const auto program = sanitizer_for(build).programs.program(
        plan.source, plan.options + (build.is_unoptimised ? " -cl-opt-disable" : ""));
    context_.announce(Phase::host);
    Execution execution(*program, plan);
    context_.announce(Phase::first_launch);
    execution.run();
    context_.announce(Phase::host);
    for (std::size_t index = 0; index < plan.buffers.size(); ++index)
      results.push_back(execution.read(index));
  }
  context_.announce_stage(JobStage::none);
  return results;
}

Contents BuildComparer::run(const TestPlan& plan, const OtherBuild& build) {
  const std::string stage = build == OtherBuild() ? "" : "in " + name_of(build);
  if (!build.is_on_reference_device) return run_in_stage(plan, build, stage);
  // The source may test the driver's macros, and the options may be the driver's own.
  return run_in_stage(portable_variant(plan, *sanitizer_.instrumenter.outline(plan)), build, stage);
}

std::optional<BuildComparison> BuildComparer::by_rounding(const TestPlan& plan,
                                                          const sanitizer::Outline& outline,
                                                          const OtherBuild& other,
                                                          const Differences& found) {
  const std::string stage = "while looking at the rounding of " + name_of(other);
  const auto divides_exactly = [&](const OtherBuild& build) {
    return DescribedDevice(sanitizer_for(build).programs.context().device())
        .offers.correctly_rounded_divide_sqrt;
  };
  const bool is_exact = divides_exactly({}) && divides_exactly(other);
  const TestPlan strict = strict_variant(plan, outline, is_exact);
  const TestPlan compared = other.is_on_reference_device
                                ? strict
                                : unfused_variant(plan, outline, is_exact).value_or(strict);
  const Contents theirs = run_in_stage(compared, other, stage);
  const Differences left(plan, outline, run_in_stage(compared, {}, stage), theirs);
  const auto is_noise = [&](const Differences& differences) {
    // Whether a function's last digits matter is the same in any build.
    const OtherBuild plain{.is_on_reference_device = other.is_on_reference_device};
    const Contents steady = run_in_stage(strict, plain, stage);
    return differences.are_within(
        {plan, outline, run_in_stage(noisy_variant(strict), plain, stage), steady});
  };
  BuildComparison rounding =
      allowed_because("builds differ only in their rounding, which it magnifies");
  if (!left.is_empty()) {
    if (is_exact && !has_inexact_functions(outline)) return std::nullopt;
    const bool is_across_drivers = other.is_on_reference_device || !is_exact;
    return (is_across_drivers && left.are_slight()) || is_noise(left) ? std::optional(rounding)
                                                                      : std::nullopt;
  }
  if (has_relaxed_maths(outline))
    return allowed_because("a driver chooses the accuracy of native and relaxed maths");
  if (found.are_slight() || is_noise(found)) return rounding;
  return BuildComparison{
      BuildComparison::Outcome::inconclusive,
      fmt::format(
          "builds differ only where they may fuse multiply-adds, or where a conversion or a 24-bit "
          "product is out of range; write fma(), convert with _sat, or multiply with * ({})",
          found.text())};
}

BuildComparison BuildComparer::compare(const TestPlan& plan, const OtherBuild& other,
                                       const Contents& own, const Contents& theirs) {
  using enum BuildComparison::Outcome;
  const auto outline = sanitizer_.instrumenter.outline(plan);
  context_.announce(Phase::host);
  const Differences found(plan, *outline, own, theirs);
  if (found.is_empty()) return {agrees};
  if (const auto freedom = freedom_of(plan, other))
    return allowed_because(fmt::format("{} ({})", freedom->reason, found.text()));
  if (const Differences again(plan, *outline, run(plan, other), theirs); !again.is_empty()) {
    return {inconclusive, fmt::format("{} varies between runs of {} too",
                                      plan.buffers[again.buffer()].name, name_of(other))};
  }
  if (outline->has_floats || outline->calls("mul24 mad24")) {
    if (const auto rounding = by_rounding(plan, *outline, other, found)) return *rounding;
  }
  return {differs, found.text(), doubt_about(plan, *outline, other)};
}

}  // namespace clproof::kernels
