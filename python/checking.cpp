#include "checking.hpp"

#include "core/base/file_identity.hpp"
#include "core/base/option_error.hpp"
#include "core/base/text.hpp"
#include "gil.hpp"
#include "harness/check/diagnosis.hpp"
#include "kernels/calls.hpp"
#include "kernels/catalogue.hpp"
#include "kernels/kernel_files.hpp"
#include "observer.hpp"
#include "report/products.hpp"
#include "text.hpp"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <cmath>
#include <filesystem>

namespace nb = nanobind;

namespace clproof::kernels {
namespace {

using Path = std::filesystem::path;
using IndexPair = std::pair<std::size_t, std::size_t>;

KernelOptions options_of(std::optional<IndexPair> device, std::optional<IndexPair> reference_device,
                         Macros settings, std::optional<double> timeout, std::string compiler_flags,
                         bool cold_cache, std::optional<double> budget,
                         std::optional<std::size_t> evaluations, std::optional<std::size_t> jobs,
                         const std::optional<Path>& resume, std::optional<std::uint64_t> seed) {
  const WithoutGil released;
  KernelOptions options{.settings = std::move(settings),
                        .timeout = timeout,
                        .compiler_flags = std::move(compiler_flags),
                        .cold_cache = cold_cache,
                        .budget = budget,
                        .evaluations = evaluations,
                        .jobs = jobs,
                        .resume = resume.value_or(""),
                        .seed = seed};
  if (device) options.device = DeviceAddress{device->first, device->second}.open();
  if (reference_device)
    options.reference_device =
        DeviceAddress{reference_device->first, reference_device->second}.open();
  return options;
}

// A kernel file may be, or may read, a file of an earlier run's reproducer.
void require_inputs_survive(const ChosenKernel& kernel, const CheckRequest& request) {
  std::vector<Path> inputs = inputs_of(kernel);
  inputs.push_back(kernel.file);
  for (const CaseInfo& info : request.cases) {
    const Path folder = reproducer_folder(request.reproducers, info);
    for (const Path& input : inputs) {
      if (is_same_file(input, folder / input.filename()))
        throw OptionError("", "reproducers",
                          " would replace " + quote(input.string()) + "; name another folder");
    }
  }
}

// A pattern may be a path, which need not be UTF-8, so all patterns come as paths.
nb::tuple check_cases(const std::vector<Path>& patterns, const KernelOptions& options,
                      std::vector<std::string> excluded, bool quick, bool exhaustive,
                      IndexPair shard, std::optional<double> duration,
                      const std::optional<Path>& expect, const std::optional<Path>& reproducers,
                      nb::handle progress) {
  if (shard.first < 1 || shard.first > shard.second)
    throw OptionError("", "shard", " must be (I, N), with I from 1 to N");
  if (duration && !(std::isfinite(*duration) && *duration > 0))
    throw OptionError("", "duration", " must be a number of seconds above 0");
  Selection selection{.excluded = std::move(excluded),
                      .quick = quick,
                      .exhaustive = exhaustive,
                      .shard = shard.first,
                      .shards = shard.second};
  selection.patterns.assign(patterns.begin(), patterns.end());
  GroupedResults run;
  const bool interrupted = run_observed(progress, [&](const Observer& observer) {
    CheckRequest request = check_request(options);
    if (expect) request.settings.expectations = Expectations(*expect);
    request.reproducers = reproducers.value_or("");
    const std::vector<ChosenKernel> chosen = take_kernel_files(selection.patterns, options);
    for (const ChosenKernel& kernel : chosen) selection.own.push_back(case_of(kernel));
    const std::vector<SuiteEntry>& suites = report::all_products().suites;
    request.cases = select_cases(selection, suites);
    if (duration) request.search = {FurtherCases(selection, suites), *duration};
    for (const ChosenKernel& kernel : chosen) {
      if (reproducers) require_inputs_survive(kernel, request);
    }
    run = static_cast<GroupedResults>(check(request, device_of(options), observer));
  });
  nb::list cases;
  for (std::size_t index = 0; index < run.results.size(); ++index) {
    const nb::dict fields = fields_of(run.results[index]);
    if (const FailureGroup* group = run.group_of(index); group != nullptr && group->reproducer)
      fields["reproducer"] = group->reproducer->folder;
    cases.append(fields);
  }
  return nb::make_tuple(run.tally().conclusion() == Conclusion::passed, cases, interrupted);
}

nb::tuple run_benchmarks(const std::vector<Path>& paths, const KernelOptions& options, double scale,
                         nb::handle progress) {
  if (!(scale >= 1e-4 && scale <= 16)) throw OptionError("", "scale", " must be from 0.0001 to 16");
  BenchResults run;
  const bool interrupted = run_observed(progress, [&](const Observer& observer) {
    BenchRequest request = bench_request(options);
    request.scale = scale;
    request.peaks = report::all_products().benchmarks;
    std::vector<std::string> patterns(paths.begin(), paths.end());
    const std::vector<ChosenKernel> chosen = take_kernel_files(patterns, options);
    if (chosen.empty() || !patterns.empty())
      request.benchmarks = select_benchmarks(request.peaks, patterns);
    for (const ChosenKernel& kernel : chosen) request.benchmarks.push_back(benchmark_of(kernel));
    run = bench(request, device_of(options), observer);
    if (run.event_times_wrong)
      observer.on_warning("the driver's event times are wrong, so the host timed the launches");
  });
  nb::list benchmarks;
  for (const Measurement& each : run.measurements) benchmarks.append(fields_of(each));
  return nb::make_tuple(run.tally().conclusion() == Conclusion::passed, benchmarks, interrupted);
}

}  // namespace

nb::dict fields_of(const CaseResult& result) {
  nb::dict fields;
  fields["name"] = python_text(result.name);
  fields["status"] = name_of(result.status);
  fields["detail"] = python_text(result.detail);
  fields["expected"] = result.expected;
  fields["build_log"] = python_text(result.build_log);
  if (const std::optional<Accuracy>& accuracy = result.accuracy) {
    fields["max_ulp"] = accuracy->ulps;
    fields["allowed_ulp"] = accuracy->allowed_ulps;
  }
  if (result.beyond_known) fields["beyond_known"] = python_text(*result.beyond_known);
  return fields;
}

nb::dict fields_of(const Measurement& result) {
  nb::dict fields;
  fields["name"] = python_text(result.name);
  fields["status"] = name_of(result.status);
  fields["detail"] = python_text(result.detail);
  if (!result.passed()) return fields;
  fields["unit"] = result.unit;
  fields["per_second"] = result.rate;
  fields["seconds"] = result.samples.median;
  fields["spread"] = result.samples.spread;
  fields["samples"] = result.samples.count;
  if (result.is_users && result.flops_per_second() > 0)
    fields["flops_per_second"] = result.flops_per_second();
  if (result.is_users && result.bytes_per_second() > 0)
    fields["bytes_per_second"] = result.bytes_per_second();
  if (result.ceiling.empty()) return fields;
  fields["ceiling"] = result.ceiling;
  fields["share"] = result.share;
  return fields;
}

void define_checking(nb::module_& module) {
  const auto optional = [](const char* name) { return nb::arg(name) = nb::none(); };
  nb::class_<KernelOptions>(module, "Options")
      .def_static("of", options_of, optional("device"), optional("reference_device"),
                  nb::arg("settings") = nb::dict(), optional("timeout"),
                  nb::arg("compiler_flags") = "", nb::arg("cold_cache") = false, optional("budget"),
                  optional("evaluations"), optional("jobs"), optional("resume"), optional("seed"));
  module.def("check", check_cases, nb::arg("patterns"), nb::arg("options"), nb::arg("exclude"),
             nb::arg("quick"), nb::arg("exhaustive"), nb::arg("shard"), nb::arg("duration").none(),
             nb::arg("expect").none(), nb::arg("reproducers").none(), nb::arg("progress").none());
  module.def("bench", run_benchmarks, nb::arg("patterns"), nb::arg("options"), nb::arg("scale"),
             nb::arg("progress").none());
}

}  // namespace clproof::kernels
