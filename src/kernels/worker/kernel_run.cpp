#include "kernels/worker/kernel_run.hpp"

#include <clproof/timing.hpp>
#include "harness/plan/allowed.hpp"
#include "kernels/worker/bounds.hpp"
#include "kernels/worker/sanitizing.hpp"
#include "kernels/worker/vacuous.hpp"

#include <cmath>

namespace clproof::kernels {
namespace {

// Larger buffers are loaded again for each fill pattern, so that the device needs room for only one
// copy.
constexpr std::size_t max_bytes_kept_loaded = 128 << 20;

}  // namespace

/// The runs that one verification has made. They take the `test_patterns` in turn. A thorough test
/// then repeats one run, or up to seven if they are quick, to look for races.
class RunHistory {
 public:
  explicit RunHistory(bool thorough) : thorough_(thorough) {}

  bool needs_another() const {
    constexpr std::size_t max_runs = 10;
    constexpr double seconds_of_repeats = 0.3;
    if (count() < test_patterns.size() + (thorough_ ? 1 : 0)) return true;
    return thorough_ && count() < max_runs && since_first_.seconds() < seconds_of_repeats;
  }
  std::size_t next_pattern() const { return count() % test_patterns.size(); }

  /// Records a run by the hash of its results.
  void add(const std::string& digest) {
    if (digests_.empty()) since_first_.reset();
    digests_.push_back(digest);
    results_vary_ |= digest != digests_[last_pattern()];
  }

  bool is_thorough() const { return thorough_; }
  std::size_t count() const { return digests_.size(); }
  std::size_t last_pattern() const { return (count() - 1) % test_patterns.size(); }
  const std::string& last_digest() const { return digests_.back(); }
  /// Whether two runs with one pattern gave different results.
  bool results_vary() const { return results_vary_; }

 private:
  bool thorough_;
  std::vector<std::string> digests_;
  bool results_vary_ = false;
  Stopwatch since_first_;
};

KernelRun::Loaded::Loaded(const BuiltKernel& built, FillPattern pattern)
    : owner{built.kernel, with_fill_pattern(built.plan, pattern), built.buffers},
      execution(*owner.kernel.program, owner.plan) {}

KernelRun::KernelRun(KernelRequest request, TestContext& context, const CandidateOptions& options)
    : request_(std::move(request)),
      source_(description_, context.flags()),
      pinned_(description_, source_, request_.contents_digest),
      context_(context),
      has_many_candidates_(!options.shared_folder.empty()),
      may_perturb_inputs_(options.runs_optional_stages),
      reference_(request_, source_, context, options.shared_folder),
      binder_(description_, context, &reference_) {}

template <class Work>
auto KernelRun::with_files_pinned(const Work& work) {
  try {
    auto result = work();
    pinned_.require_unchanged();
    return result;
  } catch (const Error&) {
    pinned_.require_unchanged();  // An edit must not leave a failure in a journal either.
    throw;
  }
}

CompiledKernel KernelRun::compile(const Macros& macros) {
  KernelSource source = source_;
  // Otherwise each candidate would need a second build to see through its typedefs.
  source.text += alias_probes_;
  CompiledKernel kernel =
      with_files_pinned([&] { return kernels::compile(description_, source, macros, context_); });
  if (has_many_candidates_ && alias_probes_.empty()) {
    std::set<std::string> aliases;
    for (const DeclaredKernel& each : kernel.kernels) aliases.merge(aliases_in(each.signature));
    alias_probes_ = alias_probes(aliases);
  }
  return kernel;
}

BuiltKernel KernelRun::build(CompiledKernel kernel) {
  return with_files_pinned([&] {
    BuiltKernel built{std::move(kernel)};
    binder_.bind(built);
    return built;
  });
}

Sanitization KernelRun::sanitize(const CompiledKernel& kernel) {
  // The sanitizer needs the device's memory.
  for (std::optional<Loaded>& each : loaded_) each.reset();
  return with_files_pinned([&] { return sanitize_compiled(kernel, description_, context_); });
}

void KernelRun::bind(BuiltKernel& built) {
  binder_.bind(built);
  pinned_.require_unchanged();
}

Execution& KernelRun::load(const BuiltKernel& built, std::size_t pattern) {
  std::optional<Loaded>& own = loaded_.at(pattern);
  if (own && own->owner.buffers == built.buffers) return own->execution;
  context_.announce(Phase::host);
  for (std::optional<Loaded>& other : loaded_) {
    if (other && (other->owner.buffers != built.buffers ||
                  built.plan.buffer_bytes() > max_bytes_kept_loaded))
      other.reset();
  }
  return own.emplace(built, test_patterns.at(pattern)).execution;
}

PlanResult KernelRun::judge(BuiltKernel& built) {
  std::string digest;
  return settle(built, 0, load(built, 0).verify(), digest);
}

PlanResult KernelRun::settle(BuiltKernel& built, std::size_t pattern, PlanResult result,
                             std::string& digest) {
  while (!result.passed() && widen_bounds(built, pattern, result))
    result = run_once(built, pattern, digest);
  return result.passed() ? result : explain(built, pattern, result);
}

PlanResult KernelRun::run_once(const BuiltKernel& built, std::size_t pattern, std::string& digest) {
  Execution& execution = load(built, pattern);
  execution.restore(Execution::Restore::all_but_inputs);
  context_.announce(with_fill_pattern(built.plan, test_patterns.at(pattern)));
  execution.run(*built.kernel.program, built.plan.launches);
  context_.announce(Phase::host);
  digest.clear();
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

PlanResult KernelRun::verify(BuiltKernel& built, bool thorough) {
  RunHistory history(thorough);
  UndeclaredScratch scratch;
  PlanResult result;
  while (history.needs_another()) {
    const std::size_t pattern = history.next_pattern();
    std::string digest;
    result = settle(built, pattern, run_once(built, pattern, digest), digest);
    history.add(digest);
    if (!result.passed()) {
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
  require_check_can_fail(description_, built.buffers);
  const auto has_given_values = [](const auto& bound) {
    return bound->buffer.use == PlanBuffer::Use::result && !bound->computed;
  };
  if (std::none_of(built.buffers.begin(), built.buffers.end(), has_given_values))
    reference_.require_independent(built.kernel.macros);
  result.remark = remark_on(built, history.results_vary());
  return result;
}

std::string KernelRun::remark_on(const BuiltKernel& built, bool results_vary) const {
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
  if (results_vary) parts.emplace_back("the results vary between runs, but within the tolerance");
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
