#include "kernels/worker/comparison.hpp"

#include "core/base/input_file.hpp"
#include "core/base/patterns.hpp"
#include "harness/workers/messages.hpp"
#include "kernels/worker/bounds.hpp"
#include "kernels/worker/kernel_run.hpp"

#include <set>

namespace clproof::kernels {
namespace {

/// The words of a kernel's source, headers and options. They show what it may use, and a word in a
/// comment can only leave the blame unknown.
class SourceWords {
 public:
  SourceWords(const KernelRequest& request, const KernelSource& source, const std::string& flags) {
    constexpr std::size_t max_header_mib = 64;
    add(request.description.code.text);
    add(flags + ' ' + request.description.options.others);
    for (const auto& [name, value] : request.macros) add(value);
    for (const auto& path : source.headers.files) add(read_file(path, max_header_mib));
  }

  /// Spaces separate the globs.
  bool has_any(std::string_view globs) const {
    for (const std::string& glob : split(globs, " ")) {
      for (const std::string& word : words_) {
        if (matches(glob, word)) return true;
      }
    }
    return false;
  }

 private:
  void add(std::string_view text) {
    for (std::string& word : split(text, " \t\r\n()[]{},;=+-*/<>&|!?:^~%#\\"))
      words_.insert(std::move(word));
  }

  std::set<std::string> words_;
};

BuildComparison inconclusive_because(std::string reason) {
  return {BuildComparison::Outcome::inconclusive, std::move(reason)};
}

// Nothing unless two right builds may give results that differ by more than rounding.
std::optional<BuildComparison> freedom_of(const SourceWords& words, const Range& range) {
  if (words.has_any("atom*_add* atom*_sub* atom*_inc atom*_dec atom*xchg atom*_min* atom*_max* "
                    "atom*_and* atom*_or* atom*_xor* atomic_store* atomic_*exchange* atomic_flag*"))
    return inconclusive_because(
        "its results may depend on the order of its atomics; verify only what does not, or check "
        "it on another driver");
  if (words.has_any("native_*") ||
      (words.has_any("relaxed unsafe finite") && words.has_any("math")))
    return inconclusive_because(
        "a driver chooses the accuracy of native and relaxed maths; check it without them");
  if (range.local.empty() && words.has_any("get_local_* get_group_id get_num_groups"))
    return inconclusive_because("a driver chooses the size of its work-groups; give it 'local'");
  return std::nullopt;
}

// The same launch, with the other build as its only reference, and tolerances that allow rounding.
KernelRequest against_itself(KernelRequest request, const BoundBuffers& buffers, bool has_floats) {
  KernelDescription& description = request.description;
  description.reference.reset();
  for (Parameter& parameter : description.parameters)
    parameter.values = {request.macros.at(parameter.name)};
  request.reference_points = {0};
  request.contents_digest.clear();
  for (const auto& bound : buffers) {
    const PlanBuffer& buffer = bound->buffer;
    ArgumentDescription& entry = description.arguments.at(buffer.name);
    entry.output = bound->is_unjudged_result;
    entry.scratch = !entry.output && buffer.use == PlanBuffer::Use::scratch;
    if (!entry.output) continue;
    // The expected values may have given the buffer its size and its type.
    entry.size = Formula{entry.location, "", static_cast<long double>(buffer.count)};
    if (bound->holds_structs) entry.type = name_of(buffer.type);
    entry.expect.reset();
    entry.bounds.reset();
    if (is_float(buffer.type) && !entry.type.empty()) entry.bounds = default_bounds(buffer.type);
    // Rounding may tip a float over to the next integer.
    if (!is_float(buffer.type) && has_floats) entry.bounds = ErrorBounds{.absolute = 1};
  }
  return request;
}

BuildComparison compare_values(KernelRun& run, BuiltKernel built) {
  PlanResult result;
  try {
    result = run.verify(built, false);
  } catch (const UnusableKernel&) {
    // Only a pass is refused, and here it need prove no more than that the builds agree.
  }
  if (result.verdict.wrong == 0) return {BuildComparison::Outcome::agrees};
  const BoundBuffer& wrong = *built.buffers.at(result.location.buffer);
  if (wrong.computed && !run.has_steady_reference(wrong.buffer.name)) {
    return inconclusive_because(fmt::format(
        "{} varies between runs of another build too; make the kernel write all of it, and the "
        "same each time",
        wrong.buffer.name));
  }
  return {BuildComparison::Outcome::differs};
}

}  // namespace

BuildComparison compare_builds(KernelRequest request, const OtherBuild& other,
                               TestContext& context) {
  using enum BuildComparison::Outcome;
  const std::optional<DescribedDevice>& device = request.reference_device;
  if (!other.is_on_reference_device) {
    request.reference_device.reset();
  } else if (!device || DeviceAddress::of(*device) == DeviceAddress::of(context.device())) {
    return {absent};
  }
  const KernelSource source(request.description, context.flags());
  const SourceWords words(request, source, context.flags());
  BuiltKernel built{compile(request.description, source, request.macros, context)};
  ArgumentBinder(request.description, context).bind(built, request.description.call);
  const std::optional<BuildComparison> freedom = freedom_of(words, built.plan.launches[0].range);
  const bool has_floats =
      words.has_any("*float* *double* half half[0-9]* v*_half* [0-9]*.* .[0-9]*");
  request = against_itself(request, built.buffers, has_floats);

  if (other.is_about_writes) {
    if (ComputedReference(request, source, context, {}).makes_forbidden_write()) return {agrees};
    return freedom.value_or(BuildComparison{differs});
  }
  if (freedom) return *freedom;
  KernelRun run(request, context);
  BuildComparison found = compare_values(run, run.build(built.kernel));
  if (found.outcome != differs || !has_floats) return found;

  // A compiler may fuse a product and a sum or not, and a branch or a loop can magnify that.
  request.description.code.text.insert(0, "#pragma OPENCL FP_CONTRACT OFF\n");
  KernelRun unfused(request, context);
  BuildComparison again = compare_values(unfused, unfused.build(request.macros));
  if (again.outcome != agrees) return again;
  return inconclusive_because(
      "builds differ only where they may fuse multiply-adds; write fma(), or #pragma OPENCL "
      "FP_CONTRACT OFF");
}

}  // namespace clproof::kernels
