#include "driver/builtins/form.hpp"

#include "core/base/integers.hpp"
#include "core/base/text.hpp"
#include "core/runtime/pipeline.hpp"
#include "driver/builtins/mpfr_number.hpp"

#include <fmt/format.h>

#include <atomic>
#include <future>

namespace clproof::driver::builtins {
namespace {

constexpr std::uint64_t all_floats = std::uint64_t{1} << 32U;
constexpr std::size_t chunk_values = std::size_t{1} << 22U;
constexpr std::size_t block_items = 4096;
// Far more than an estimate's error, in a float's ULP.
constexpr double estimate_margin = 1e-3;

// Each lane sweeps its own part of the floats, so that neighbouring lanes are unrelated. The parts
// overlap a little, or they would differ only in their top bits.
std::uint32_t lane_start(std::size_t lane, std::size_t width) {
  constexpr std::uint32_t overlap = 12345;
  return static_cast<std::uint32_t>(lane * (all_floats / width - overlap));
}

std::uint64_t items_in_sweep(std::size_t width) {
  return all_floats - lane_start(width - 1, width);
}

std::string sweep_kernel(const Call& call) {
  const std::size_t width = call.inputs[0].width;
  std::string parameters;
  for (const Parameter& output : call.outputs)
    parameters += fmt::format("global {}* {}, ", type_name(output.type, width), output.name);
  std::vector<std::uint32_t> starts(width);
  for (std::size_t lane = 0; lane < width; ++lane) starts[lane] = lane_start(lane, width);
  std::string code = call.code;
  replace_all(code, "x[i]", "x");
  replace_all(code, "\n", "\n  ");
  return fmt::format(
      "kernel void $k({0}uint first) {{\n  const size_t i = get_global_id(0);\n"
      "  const {1} x = as_{1}(first + (uint)i + ({2})({3:#x}U));\n  {4}\n}}\n",
      parameters, type_name(ScalarType::float32, width), type_name(ScalarType::uint32, width),
      fmt::join(starts, "U, "), code);
}

// The worst error and the first wrong value in a part of the sweep.
struct SweepResult {
  SweepResult& operator+=(const SweepResult& other) {
    keep_worse(accuracy, other.accuracy);
    if (other.wrong > 0 && (wrong == 0 || other.wrong_item < wrong_item)) {
      wrong_item = other.wrong_item;
      detail = other.detail;
    }
    wrong += other.wrong;
    return *this;
  }

  std::optional<Accuracy> accuracy;
  std::uint64_t wrong = 0;
  std::uint64_t wrong_item = 0;
  std::string detail;
};

// The error in ULP, or 0 if `actual` is the estimate's own NaN, infinity or overflow.
double estimated_error(float actual, double estimate) {
  const auto rounded = static_cast<float>(estimate);
  if (!std::isfinite(rounded) || !std::isfinite(actual))
    return actual == rounded || (std::isnan(actual) && std::isnan(rounded)) ? 0
                                                                            : Accuracy::unbounded;
  // One is subtracted, so that a power of two takes the smaller gap.
  const std::uint64_t size =
      std::bit_cast<std::uint64_t>(std::max(std::abs(estimate), 0x1.000002p-126)) - 1;
  return std::abs(actual - estimate) *
         std::bit_cast<double>((2 * 1023 + 23 - (size >> 52U)) << 52U);
}

class Sweep {
 public:
  Sweep(const Form& form, const Call& call, TestContext& context, TestPlan program,
        std::string kernel)
      : form_(form),
        call_(call),
        context_(context),
        program_(std::move(program)),
        kernel_(std::move(kernel)),
        rules_(Rules::of(context.device())),
        width_(call.inputs[0].width),
        stride_(std::bit_ceil(width_)) {}

  PlanResult run() {
    const std::uint64_t items = items_in_sweep(width_);
    const std::size_t chunk = chunk_values / stride_;
    SweepResult found;
    std::future<SweepResult> judging;
    for (std::uint64_t first = 0; first < items && found.wrong == 0; first += chunk) {
      std::vector<Array> results;
      context_.execute(plan_of(first, chunk, false),
                       [&](Execution& execution, PlanResult& /*unjudged*/) {
                         for (std::size_t output = 0; output < call_.outputs.size(); ++output)
                           results.push_back(execution.read(output));
                       });
      // The host judges one chunk while the device makes the next.
      if (judging.valid()) found += judging.get();
      judging =
          std::async(std::launch::async, [this, first, chunk, results, worst = found.accuracy] {
            return judge_chunk(results, first, chunk, worst);
          });
      context_.report_progress(static_cast<double>(first) / static_cast<double>(items));
    }
    found += judging.get();

    PlanResult result;
    if (found.wrong > 0) {
      // The wrong value is run again as a plan with expected results, which can become a
      // reproducer.
      result = context_.execute(
          plan_of(found.wrong_item / call_group_size * call_group_size, call_group_size, true));
      result.verdict = Verdict::of(false, found.detail);
      result.location.symptom = Symptom::stopped_sweep;
      result.profile = {};
      result.profile.add(Symptom::stopped_sweep);
      result.total_wrong = 0;
    } else {
      result.verdict.checked = all_floats;
    }
    result.accuracy = found.accuracy;
    return result;
  }

 private:
  Value input_at(std::uint64_t item, std::size_t lane) const {
    return {static_cast<std::uint32_t>(item + lane_start(lane, width_)), ScalarType::float32};
  }

  std::array<Allowed, 2> allowed_at(const Value& input) const {
    const bool signalling = quieted(input.bits, input.type) != input.bits;
    const auto allowed = signalling ? std::nullopt : allowed_for(form_, {input}, rules_);
    return allowed ? *allowed
                   : std::array{Allowed::anything(form_.results.front()),
                                Allowed::anything(form_.results.back())};
  }

  TestPlan plan_of(std::uint64_t first, std::size_t items, bool judged) const {
    TestPlan plan = program_;
    Launch launch{
        kernel_,
        context_.kernel(program_, kernel_).exact_range({items}, judged ? call_group_size : 256)};
    for (std::size_t output = 0; output < call_.outputs.size(); ++output) {
      const Parameter& parameter = call_.outputs[output];
      PlanBuffer buffer = PlanBuffer::scratch(parameter.name, parameter.type, items * stride_);
      if (judged) {
        std::vector<Allowed> allowed(items * width_);
        for (std::size_t index = 0; index < allowed.size(); ++index)
          allowed[index] = allowed_at(input_at(first + index / width_, index % width_))[output];
        buffer = PlanBuffer::output(parameter.name, output_of(parameter.type, allowed).expected,
                                    parameter.layout());
      }
      launch.arguments.push_back(plan.add(buffer));
    }
    launch.arguments.push_back(Argument::of(static_cast<cl_uint>(first)));
    plan.launches.push_back(launch);
    return plan;
  }

  SweepResult judge_chunk(const std::vector<Array>& results, std::uint64_t first, std::size_t items,
                          const std::optional<Accuracy>& worst) const {
    std::atomic<std::size_t> next = 0;
    const auto judge_blocks = [&] {
      SweepResult found{worst};
      for (std::size_t start = 0;
           found.wrong == 0 && (start = next.fetch_add(block_items)) < items;) {
        for (std::size_t lane = 0; lane < width_; ++lane)
          judge_lane(results, first, start, lane, found);
      }
      mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
      return found;
    };
    std::vector<std::future<SweepResult>> helpers(host_threads() - 1);
    for (std::future<SweepResult>& helper : helpers)
      helper = std::async(std::launch::async, judge_blocks);
    SweepResult found = judge_blocks();
    for (std::future<SweepResult>& helper : helpers) found += helper.get();
    return found;
  }

  // A result that is nearer its estimate than this is right, and is no new worst.
  static double skip_threshold(const SweepResult& found) {
    if (!found.accuracy) return -1;
    const double bound = found.accuracy->allowed_ulps.value_or(Accuracy::unbounded);
    return std::max(0.0, std::min(found.accuracy->ulps + estimate_margin, bound - estimate_margin));
  }

  void judge_lane(const std::vector<Array>& results, std::uint64_t first, std::size_t start,
                  std::size_t lane, SweepResult& found) const {
    const Bits origin = input_at(first, lane).bits;
    for (std::size_t output = 0; output < results.size(); ++output) {
      const Form::Estimate estimate = form_.estimates.at(output);
      const auto* floats = reinterpret_cast<const float*>(results[output].bytes().data());
      // The estimates have their own loop, so that a CPU can work on several at once.
      std::array<double, block_items> estimates{};
      for (std::size_t item = 0; estimate != nullptr && item < block_items; ++item)
        estimates[item] =
            estimate(std::bit_cast<float>(static_cast<std::uint32_t>(origin + start + item)));
      double threshold = skip_threshold(found);
      for (std::size_t item = start; item < start + block_items; ++item) {
        const std::size_t at = item * stride_ + lane;
        if (estimate != nullptr &&
            estimated_error(floats[at], estimates[item - start]) <= threshold)
          continue;
        judge_value(first + item, lane, output, {results[output].bits(at), results[output].type()},
                    found);
        threshold = skip_threshold(found);
      }
    }
  }

  void judge_value(std::uint64_t item, std::size_t lane, std::size_t output, const Value& actual,
                   SweepResult& found) const {
    const Value input = input_at(item, lane);
    const Allowed allowed = allowed_at(input)[output];
    if (const ErrorScale& scale = allowed.scale; scale.per_ulp != 0) {
      Accuracy own{scale.ulps(actual), scale.allowed_ulps};
      if (!found.accuracy || own.severity() > found.accuracy->severity()) {
        own.input = "x " + show(input.bits, input.type);
        found.accuracy = own;
      }
    }
    if (allowed.contains(actual) || found.wrong++ > 0) return;
    found.wrong_item = item;
    found.detail =
        fmt::format("x {}, lane {}: expected {}, actual {}", show(input.bits, input.type), lane,
                    show(allowed.value, actual.type), show(actual.bits, actual.type));
  }

  const Form& form_;
  const Call& call_;
  TestContext& context_;
  TestPlan program_;
  std::string kernel_;
  Rules rules_;
  std::size_t width_;
  std::size_t stride_;
};

}  // namespace

KernelCase sweep_of(std::shared_ptr<const Form> form, const Call& call) {
  constexpr double sweep_cost = 10'000;
  KernelCase sweep{.info = call.info, .source = sweep_kernel(call)};
  CaseInfo& info = sweep.info;
  info.extends = std::exchange(info.name, info.name + "/exhaustive");
  // One sweep of a batch is run, so a form's widths share one.
  info.batch = form->spellings[0].name + "/exhaustive";
  info.cost = sweep_cost;
  for (const ScalarType type : form->results) require_type(info.requirements, type);
  sweep.run = [form = std::move(form), call](TestContext& context, const TestPlan& program,
                                             const std::string& kernel) {
    return Sweep(*form, call, context, program, kernel).run();
  };
  return sweep;
}

}  // namespace clproof::driver::builtins
