#include "kernels/worker/kernel_run.hpp"

#include "core/base/text.hpp"
#include "harness/plan/allowed.hpp"
#include "kernels/worker/bounds.hpp"
#include "kernels/worker/undeclared_scratch.hpp"
#include "kernels/worker/vacuous.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace clproof::kernels {
namespace {

// Larger buffers are loaded again for each fill pattern, so that the device needs room for only one
// copy.
constexpr std::size_t max_bytes_kept_loaded = 128 << 20;

}  // namespace

std::size_t BuiltKernel::bytes() const {
  std::size_t total = 0;
  for (const PlanBuffer& buffer : plan.buffers) total += buffer.size() * size_of(buffer.type);
  return total;
}

KernelRun::Loaded::Loaded(const BuiltKernel& built, FillPattern pattern)
    : owner{built.macros, built.kernel, with_fill_pattern(built.plan, pattern), built.buffers},
      execution(*owner.kernel.program, owner.plan) {}

KernelRun::KernelRun(KernelRequest request, TestContext& context, const CandidateOptions& options)
    : request_(std::move(request)),
      source_(description_, context.flags()),
      pinned_(request_, source_),
      context_(context),
      has_many_candidates_(!options.shared_folder.empty()),
      may_perturb_inputs_(options.runs_optional_stages),
      reference_(request_, source_, context, options.shared_folder),
      binder_(description_, context.device(), context.seed(),
              {[this](const std::string& name) { return reference_.values_of(name); },
               [this](const std::string& name) { return reference_.allowances_of(name); },
               [this](const std::string& name) { return struct_bytes(name); }}) {}

BuiltKernel KernelRun::build(const Macros& macros) {
  BuiltKernel built{.macros = macros, .plan = source_plan(source_, macros)};
  // Otherwise each candidate would need a second build to see through its typedefs.
  built.plan.source += alias_probes(aliases_);
  try {
    built.kernel = compile(description_, description_.call, built.plan, context_);
    require_known_arguments(description_, built.kernel.signature);
    if (has_many_candidates_ && aliases_.empty()) aliases_ = aliases_in(built.kernel.signature);
    bind(built);
  } catch (const Error&) {
    pinned_.require_unchanged();  // An edit must not leave a failure in a journal either.
    throw;
  }
  return built;
}

void KernelRun::bind(BuiltKernel& built) {
  context_.announce(Phase::host);
  built.plan = binding_ = {built.plan.source, built.plan.options};
  built.buffers = binder_.bind(built.plan, description_.call, built.kernel, built.macros);
  pinned_.require_unchanged();
}

std::optional<std::size_t> KernelRun::struct_bytes(const std::string& type_name) {
  if (!struct_bytes_.contains(type_name))
    struct_bytes_[type_name] = size_of_type(type_name, binding_, context_);
  return struct_bytes_.at(type_name);
}

Execution& KernelRun::load(const BuiltKernel& built, std::size_t pattern) {
  std::optional<Loaded>& own = loaded_.at(pattern);
  if (own && own->owner.buffers == built.buffers) return own->execution;
  context_.announce(Phase::host);
  for (std::optional<Loaded>& other : loaded_) {
    if (other && (other->owner.buffers != built.buffers || built.bytes() > max_bytes_kept_loaded))
      other.reset();
  }
  return own.emplace(built, test_patterns.at(pattern)).execution;
}

double KernelRun::time(const BuiltKernel& built) {
  Execution& execution = load(built, 0);
  execution.restore(Execution::Restore::initial_values);
  if (request_.cold_cache)
    (flusher_ ? *flusher_ : flusher_.emplace(built.kernel.program->queue())).flush();
  return execution.run(*built.kernel.program, built.plan.launches);
}

PlanResult KernelRun::judge(BuiltKernel& built) {
  PlanResult result = load(built, 0).verify();
  for (std::string digest; !result.passed() && widen_bounds(built, 0, result);)
    result = run_once(built, 0, digest);
  return result.passed() ? result : explain(built, 0, result);
}

PlanResult KernelRun::run_once(const BuiltKernel& built, std::size_t pattern, std::string& digest) {
  Execution& execution = load(built, pattern);
  execution.restore(Execution::Restore::all_but_inputs);
  context_.announce(with_fill_pattern(built.plan, test_patterns.at(pattern)));
  execution.run(*built.kernel.program, built.plan.launches);
  context_.announce(Phase::host);
  return execution.verify(&digest);
}

// The estimate costs several runs of the reference, so it waits until a value needs it.
bool KernelRun::widen_bounds(BuiltKernel& built, std::size_t pattern, const PlanResult& failure) {
  const auto& [buffer, index, symptom] = failure.location;
  if (symptom != Symptom::wrong_value || !built.buffers.at(buffer)->has_default_bounds)
    return false;
  // A candidate that was built before the last estimate has not yet been given it.
  const auto old_buffers = built.buffers;
  bind(built);
  if (built.buffers != old_buffers) return true;

  // More samples will not excuse an error that is gross both for its element and for its buffer.
  constexpr double gross = 1000;
  if (reference_.rounds() > 0 && failure.verdict.worst_ratio > gross) {
    const Array& right = built.buffers[buffer]->reference;
    const long double error =
        value_at(load(built, pattern).read_values(buffer), index) - value_at(right, index);
    if (!(std::abs(error) * gross <= max_magnitude(right))) return false;
  }
  std::map<std::string, ScalarType> outputs;
  for (const auto& bound : built.buffers) {
    if (bound->has_default_bounds) outputs[bound->buffer.name] = bound->buffer.type;
  }
  if (!may_perturb_inputs_ || !reference_.estimate_rounding(outputs, failure.verdict.worst))
    return false;
  binder_.forget_default_bounds();
  bind(built);
  return true;
}

std::string KernelRun::cause_of(const BuiltKernel& built, const FailureLocation& wrong,
                                const RunHistory& history) {
  std::string digest;
  const auto wrong_element_with = [&](std::size_t pattern) {
    run_once(built, pattern, digest);
    const Array values = load(built, pattern).read_values(wrong.buffer);
    loaded_.at(pattern).reset();
    return values.bits(wrong.index);
  };
  const std::uint64_t element = wrong_element_with(history.last_pattern());
  if (history.results_vary() || digest != history.last_digest())
    return "the results vary between runs: ";
  // After the first run, a pass with another pattern has already shown that the pattern matters.
  if (history.count() == 1 && (!history.is_thorough() || wrong_element_with(1) == element))
    return "";
  return "the results depend on memory outside a buffer, or on scratch memory that was not "
         "written: ";
}

PlanResult KernelRun::run_next(BuiltKernel& built, RunHistory& history) {
  const std::size_t pattern = history.next_pattern();
  while (true) {
    std::string digest;
    PlanResult result = run_once(built, pattern, digest);
    if (!result.passed() && widen_bounds(built, pattern, result)) continue;
    history.add(digest);
    return result;
  }
}

PlanResult KernelRun::verify(BuiltKernel& built, bool thorough) {
  RunHistory history(thorough);
  UndeclaredScratch scratch;
  PlanResult result;
  while (history.needs_another()) {
    result = run_next(built, history);
    const std::size_t pattern = history.last_pattern();
    if (!result.passed()) {
      result = explain(built, pattern, result);
      if (result.location.symptom == Symptom::wrong_value)
        result.verdict.worst.insert(0, cause_of(built, result.location, history));
      return result;
    }
    if (history.count() <= 2) {
      scratch.observe(built.buffers, with_fill_pattern(built.plan, test_patterns.at(pattern)),
                      load(built, pattern));
    }
  }
  if (const std::optional<PlanResult> unwritten = scratch.failure(built.plan)) return *unwritten;
  require_meaningful_pass(built);
  result.remark = remark_on(built, history);
  return result;
}

void KernelRun::require_meaningful_pass(const BuiltKernel& built) const {
  require_check_can_fail(description_, built.buffers);
  const auto has_given_values = [](const auto& bound) {
    return bound->buffer.use == PlanBuffer::Use::result && !bound->computed;
  };
  if (std::none_of(built.buffers.begin(), built.buffers.end(), has_given_values))
    reference_.require_independent(built.macros);
}

std::string KernelRun::remark_on(const BuiltKernel& built, const RunHistory& history) const {
  const bool has_own_reference =
      description_.reference && description_.reference->kernel != description_.call.kernel;
  std::vector<std::string> parts;
  for (const auto& bound : built.buffers) {
    const std::string& name = bound->buffer.name;
    if (bound->has_default_bounds || (bound->computed && !has_own_reference)) {
      const std::string allowed =
          bound->has_default_bounds
              ? fmt::format("relative = {:g}, and more where terms cancel", bound->bounds.relative)
              : text_of(bound->bounds);
      parts.push_back(
          fmt::format("{} has no expected values, so it was compared with {}, allowing {}", name,
                      reference_.name(), allowed));
    }
    if (bound->is_undeclared_scratch)
      parts.push_back(name + " has no expected values, and was taken as scratch memory");
  }
  if (history.results_vary())
    parts.emplace_back("the results vary between runs, but within the tolerance");
  return fmt::format("{}", fmt::join(parts, "; "));
}

std::string KernelRun::advice_on(const BoundBuffer& bound, const Array& actual, std::size_t index) {
  const PlanBuffer& buffer = bound.buffer;
  if (buffer.initial.empty() && std::isnan(value_at(actual, index))) {
    return "an output starts as NaNs, so if the kernel reads it, give it initial values";
  }
  if (bound.computed) {
    const Array again = reference_.second_values_of(buffer.name);
    const long double value = value_at(again, index);
    if (!AllowedBits(buffer.expected, index).contains(nearest_bits(value, buffer.type))) {
      return fmt::format(
          "but the reference gave {} the second time, so it leaves this unwritten, reads an output "
          "that has no initial values, reads outside a buffer, or has a race",
          static_cast<double>(value));
    }
  }
  return suggest_bounds(bound.reference, actual);
}

PlanResult KernelRun::explain(const BuiltKernel& built, std::size_t pattern, PlanResult failure) {
  const auto& [buffer, index, symptom] = failure.location;
  const BoundBuffer& bound = *built.buffers.at(buffer);
  const Array actual = load(built, pattern).read_values(buffer);
  loaded_.at(pattern).reset();
  std::string& text = failure.verdict.worst;
  if (symptom == Symptom::changed_input) {
    text += "; if the kernel should write it, give it 'expect', or output = true";
  } else if (symptom != Symptom::stray_write) {
    text += fmt::format("; {} of {} wrong", failure.verdict.wrong,
                        count_of(bound.buffer.count, "value"));
    if (bound.computed) text += ", against " + reference_.name();
  }
  const std::string advice = symptom == Symptom::wrong_value ? advice_on(bound, actual, index) : "";
  if (!advice.empty()) text += "; " + advice;
  return failure;
}

}  // namespace clproof::kernels
