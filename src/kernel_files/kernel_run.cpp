#include "kernel_files/kernel_run.hpp"

#include "base/text.hpp"
#include "kernel_files/bounds.hpp"
#include "kernel_files/compile.hpp"
#include "kernel_files/space.hpp"
#include "plan/allowed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace clproof {
namespace {

constexpr std::size_t most_verified_runs = 10;
constexpr double seconds_of_repeats = 0.3;
// Larger buffers are loaded again for each set of fillers, so that the device needs room for only
// one.
constexpr std::size_t most_bytes_kept_thrice = 128 << 20;

bool is_all_nan(const Array& values) {
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (!std::isnan(value_of(values.bits(index), values.type()))) return false;
  }
  return true;
}

}  // namespace

std::size_t BuiltKernel::bytes() const {
  std::size_t total = 0;
  for (const PlanBuffer& buffer : plan.buffers) total += buffer.size() * size_of(buffer.type);
  return total;
}

KernelRun::Loaded::Loaded(const BuiltKernel& built, Fillers fillers)
    : owner{built.program, with_fillers(built.plan, fillers), built.buffers},
      execution(*owner.program, owner.plan) {}

KernelRun::KernelRun(KernelRequest request, TestContext& context,
                     const std::filesystem::path& shared_folder)
    : request_(std::move(request)),
      file_(read_kernel_file(request_.path)),
      context_(context),
      has_many_candidates_(!shared_folder.empty()),
      reference_(file_, request_.reference_device, context, shared_folder),
      binder_(file_, context.device(), context.seed(),
              [this](const std::string& name) { return reference_.values_of(name); }) {}

Macros KernelRun::default_macros() const { return clproof::default_macros(file_, request_.fixed); }

BuiltKernel KernelRun::build(const Macros& macros) {
  BuiltKernel built{.plan = source_plan(file_, macros)};
  // Otherwise each candidate would need a second build to see through its typedefs.
  built.plan.source += alias_probes(aliases_);
  const auto [program, signature] = compile(file_, file_.call, built.plan, context_);
  if (has_many_candidates_ && aliases_.empty()) aliases_ = aliases_in(signature);
  built.program = program;
  const Kernel& kernel = program->kernel(file_.call.kernel);
  context_.announce(Phase::host);
  built.buffers = binder_.bind(built.plan, file_.call, kernel, signature, macros);
  return built;
}

Execution& KernelRun::load(const BuiltKernel& built, std::size_t fillers) {
  std::optional<Loaded>& own = loaded_.at(fillers);
  if (own && own->owner.buffers == built.buffers) return own->execution;
  context_.announce(Phase::host);
  for (std::optional<Loaded>& other : loaded_) {
    if (other && (other->owner.buffers != built.buffers || built.bytes() > most_bytes_kept_thrice))
      other.reset();
  }
  return own.emplace(built, test_fillers.at(fillers)).execution;
}

double KernelRun::time(const BuiltKernel& built) {
  Execution& execution = load(built, 0);
  execution.restore(Execution::Restore::initial_values);
  if (request_.cold_cache)
    (flusher_ ? *flusher_ : flusher_.emplace(built.program->queue())).flush();
  return execution.run(*built.program, built.plan.launches);
}

PlanResult KernelRun::judge(const BuiltKernel& built) {
  const PlanResult result = load(built, 0).verify();
  return result.passed() ? result : explain(built, 0, result);
}

PlanResult KernelRun::run_once(const BuiltKernel& built, std::size_t fillers, std::string& digest) {
  Execution& execution = load(built, fillers);
  execution.restore(Execution::Restore::all_but_inputs);
  context_.announce(with_fillers(built.plan, test_fillers.at(fillers)));
  execution.run(*built.program, built.plan.launches);
  context_.announce(Phase::host);
  return execution.verify(&digest);
}

PlanResult KernelRun::verify(const BuiltKernel& built, bool thorough) {
  const std::size_t fewest_runs = thorough ? test_fillers.size() + 1 : 2;
  std::vector<std::string> digests;
  PlanResult result;
  bool varies = false;
  Stopwatch since_first;
  for (std::size_t run = 0; run < fewest_runs || (thorough && run < most_verified_runs &&
                                                  since_first.seconds() < seconds_of_repeats);
       ++run) {
    const std::size_t fillers = run % test_fillers.size();
    result = run_once(built, fillers, digests.emplace_back());
    if (run == 0) since_first.reset();
    varies |= digests[run] != digests[fillers];
    if (result.passed()) continue;

    result = explain(built, fillers, result);
    if (result.location.symptom != "wrong value") return result;
    const auto wrong_element_with = [&](std::size_t chosen) {
      run_once(built, chosen, digests.emplace_back());
      const Array values = load(built, chosen).read_values(result.location.buffer);
      loaded_.at(chosen).reset();
      return values.bits(result.location.index);
    };
    const std::uint64_t element = wrong_element_with(fillers);
    if (varies || digests.back() != digests[run]) {
      result.verdict.worst.insert(0, "the results vary between runs: ");
    } else if (run > 0 || (thorough && wrong_element_with(1) != element)) {
      result.verdict.worst.insert(0,
                                  "the results depend on memory outside a buffer, or on scratch "
                                  "memory that was not written: ");
    }
    return result;
  }
  result.remark = remark_on(built);
  if (varies)
    result.remark += fmt::format("{}the results vary between runs, but within the tolerance",
                                 result.remark.empty() ? "" : "; ");
  return result;
}

std::string KernelRun::remark_on(const BuiltKernel& built) const {
  std::vector<std::string> parts;
  for (const auto& bound : built.buffers) {
    const std::string& name = bound->buffer.name;
    const ArgumentEntry& entry = file_.arguments.at(name);
    if (bound->computed && !(file_.reference && (entry.bounds || !is_float(bound->buffer.type)))) {
      parts.push_back(
          fmt::format("{} has no expected values, so it was compared with {}, allowing {}", name,
                      reference_.name(), text_of(bound->bounds)));
    }
    if (bound->computed && is_all_nan(bound->reference))
      parts.push_back("every value of " + name + " is a NaN");
    if (bound->buffer.use == PlanBuffer::Use::scratch && !entry.scratch)
      parts.push_back(name + " has no expected values, and was taken as scratch memory");
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

std::string KernelRun::advice_on(const BoundBuffer& bound, const Array& actual, std::size_t index) {
  const PlanBuffer& buffer = bound.buffer;
  if (buffer.initial.empty() && std::isnan(value_of(actual.bits(index), actual.type()))) {
    return "an output starts as NaNs, so if the kernel reads it, give it initial values";
  }
  if (bound.computed) {
    const Array again = reference_.second_values_of(buffer.name);
    const long double value = value_of(again.bits(index), again.type());
    if (!AllowedBits(buffer.expected, index).contains(nearest_bits(value, buffer.type))) {
      return fmt::format(
          "but the reference gave {} the second time, so it leaves this unwritten, reads an output "
          "that has no initial values, reads outside a buffer, or has a race",
          static_cast<double>(value));
    }
  }
  return suggest_bounds(bound.reference, actual);
}

PlanResult KernelRun::explain(const BuiltKernel& built, std::size_t fillers, PlanResult failure) {
  const auto& [buffer, index, symptom] = failure.location;
  const BoundBuffer& bound = *built.buffers.at(buffer);
  const Array actual = load(built, fillers).read_values(buffer);
  loaded_.at(fillers).reset();
  std::string& text = failure.verdict.worst;
  if (symptom == "changed input") {
    text += "; if the kernel should write it, give it 'expect', or output = true";
  } else if (symptom != "stray write") {
    text += fmt::format("; {} of {} wrong", failure.verdict.wrong,
                        count_of(bound.buffer.count, "value"));
    if (bound.computed) text += ", against " + reference_.name();
  }
  const std::string advice = symptom == "wrong value" ? advice_on(bound, actual, index) : "";
  if (!advice.empty()) text += "; " + advice;
  return failure;
}

}  // namespace clproof
