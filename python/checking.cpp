#include "checking.hpp"

#include "core/base/file_identity.hpp"
#include "core/base/option_error.hpp"
#include "core/base/text.hpp"
#include "harness/check/diagnosis.hpp"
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

namespace nb = nanobind;

namespace clproof::kernels {
namespace {

using Path = std::filesystem::path;
using IndexPair = std::pair<std::size_t, std::size_t>;

// The fields of a clproof.Finding, by name.
nb::dict fields_of(const KernelFinding& finding) {
  nb::dict fields;
  fields["kind"] = finding.kind;
  fields["severity"] = finding.severity;
  fields["file"] = python_text(finding.file);
  fields["line"] = finding.line;
  fields["work_item"] = nb::tuple(nb::cast(finding.work_item));
  fields["message"] = python_text(finding.message);
  fields["other_line"] = finding.other_line;
  fields["report"] = python_text(finding.report);
  return fields;
}

// The fields that a clproof.Case and a clproof.Tuning share.
nb::dict fields_of(const std::optional<Sanitization>& found) {
  nb::dict fields;
  if (!found) return fields;
  nb::list findings;
  for (const Finding& finding : found->findings) findings.append(fields_of(public_form(finding)));
  fields["findings"] = findings;
  fields["sanitized"] = found->is_complete();
  if (found->has_obstacle()) fields["obstacle"] = python_text(found->obstacle);
  return fields;
}

// The fields of a clproof.Case, by name.
nb::dict fields_of(const CaseResult& result) {
  nb::dict fields = fields_of(result.sanitization);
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
  if (const std::optional<Blame>& blame = result.blame) {
    fields["blame"] = name_of(blame->party);
    fields["blame_reason"] = python_text(blame->reason);
  }
  return fields;
}

// The fields of a clproof.Benchmark, by name.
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
nb::tuple check_cases(const std::vector<Path>& patterns, const CallOptions& options,
                      std::vector<std::string> excluded, bool quick, bool exhaustive,
                      IndexPair shard, std::optional<double> duration,
                      const std::optional<Path>& expect, const std::optional<Path>& reproducers,
                      nb::handle progress) {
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
    const std::vector<ChosenKernel> chosen =
        take_kernel_files(selection.patterns, choices_of(options, observer));
    for (const ChosenKernel& kernel : chosen) selection.own.push_back(case_of(kernel));
    const std::vector<SuiteEntry>& suites = report::all_products().suites;
    request.cases = select_cases(selection, suites);
    if (duration) request.search = {FurtherCases(selection, suites), *duration};
    for (const ChosenKernel& kernel : chosen) {
      if (reproducers) require_inputs_survive(kernel, request);
    }
    run = static_cast<GroupedResults>(check(request, device_of(options, observer), observer));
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

nb::tuple run_benchmarks(const std::vector<Path>& paths, const CallOptions& options, double scale,
                         nb::handle progress) {
  BenchResults run;
  const bool interrupted = run_observed(progress, [&](const Observer& observer) {
    BenchRequest request = bench_request(options);
    request.scale = scale;
    request.peaks = report::all_products().benchmarks;
    std::vector<std::string> patterns(paths.begin(), paths.end());
    const std::vector<ChosenKernel> chosen =
        take_kernel_files(patterns, choices_of(options, observer));
    request.benchmarks =
        select_benchmarks(request.peaks, patterns, transformed(chosen, benchmark_of));
    run = bench(request, device_of(options, observer), observer);
    if (run.event_times_wrong)
      observer.on_warning("the driver's event times are wrong, so the host timed the launches");
  });
  nb::list benchmarks;
  for (const Measurement& each : run.measurements) benchmarks.append(fields_of(each));
  return nb::make_tuple(run.tally().conclusion() == Conclusion::passed, benchmarks, interrupted);
}

toml::table table_of(const nb::dict& keys);

// Python has already reduced each value to one of these types. Text and paths come as bytes.
void append_value(toml::array& list, nb::handle value) {
  if (nb::isinstance<nb::dict>(value)) {
    toml::table table = table_of(nb::borrow<nb::dict>(value));
    // The hashes in stored journals are of an argument's table in its inline form.
    for (auto&& [key, node] : table) {
      if (toml::table* inner = node.as_table()) inner->is_inline(true);
    }
    list.push_back(std::move(table));
  } else if (nb::isinstance<nb::list>(value)) {
    toml::array items;
    for (const nb::handle item : value) append_value(items, item);
    list.push_back(std::move(items));
  } else if (nb::isinstance<nb::bytes>(value)) {
    const auto bytes = nb::borrow<nb::bytes>(value);
    list.push_back(std::string(bytes.c_str(), bytes.size()));
  } else if (nb::isinstance<nb::bool_>(value)) {
    list.push_back(nb::cast<bool>(value));
  } else if (nb::isinstance<nb::int_>(value)) {
    list.push_back(nb::cast<std::int64_t>(value));
  } else {
    list.push_back(nb::cast<double>(value));
  }
}

toml::table table_of(const nb::dict& keys) {
  toml::table table;
  for (const auto& [key, value] : keys) {
    toml::array one;
    append_value(one, value);
    table.insert(nb::cast<std::string>(key), std::move(one.front()));
  }
  return table;
}

// `allows` is None, or a function of the parameters' values as text.
KernelKeys keys_of(const nb::dict& given, std::map<std::string, std::string> key_names,
                   const Path& folder, const Path& array_folder, nb::handle allows) {
  KernelKeys keys{table_of(given), folder, {}, array_folder, std::move(key_names)};
  keys.parameter_order =
      nb::cast<std::vector<std::string>>(nb::cast<nb::dict>(given["parameters"]).keys());
  if (allows.is_none()) return keys;
  keys.constraint_functions.emplace_back([allows](const Macros& macros) {
    const nb::gil_scoped_acquire held;
    return nb::cast<bool>(allows(macros));
  });
  return keys;
}

// Each of these gives its results, and whether Ctrl-C stopped it.

nb::tuple check_keys(const KernelKeys& keys, const CallOptions& options, nb::handle progress) {
  CaseResult result;
  const bool interrupted = run_observed(
      progress, [&](const Observer& observer) { result = check_kernel(keys, options, observer); });
  return nb::make_tuple(fields_of(result), interrupted);
}

nb::tuple bench_keys(const KernelKeys& keys, const CallOptions& options, nb::handle progress) {
  Measurement result;
  const bool interrupted = run_observed(progress, [&](const Observer& observer) {
    result = bench_kernel(keys, options, report::all_products().benchmarks, observer);
  });
  return nb::make_tuple(fields_of(result), interrupted);
}

nb::tuple tune_keys(const KernelKeys& keys, const CallOptions& options, nb::handle progress) {
  TuneResults run;
  const bool interrupted = run_observed(
      progress, [&](const Observer& observer) { run = tune_kernel(keys, options, observer); });
  nb::list candidates;
  for (const Candidate& each : run.candidates) {
    nb::dict fields;
    fields["status"] = name_of(each.status);
    fields["seconds"] = each.passed() ? nb::cast(each.samples.median) : nb::none();
    fields["spread"] = each.passed() ? nb::cast(each.samples.spread) : nb::none();
    fields["detail"] = python_text(each.detail);
    candidates.append(nb::make_tuple(each.macros, fields));
  }
  const nb::object best = run.best ? nb::cast(*run.best) : nb::none();
  const nb::dict of_best =
      fields_of(run.best ? run.candidates[*run.best].sanitization : std::nullopt);
  return nb::make_tuple(candidates, best, python_text(run.detail), of_best, interrupted);
}

nb::tuple run_keys(const KernelKeys& keys, const CallOptions& options, const Path& folder) {
  std::vector<std::string> names;
  const bool interrupted = run_observed(nb::none(), [&](const Observer& observer) {
    names = run_kernel(keys, options, folder, observer);
  });
  return nb::make_tuple(names, interrupted);
}

}  // namespace

void define_checking(nb::module_& module) {
  nb::class_<DeviceAddress>(module, "Address").def(nb::init<std::size_t, std::size_t>());
  nb::class_<CallOptions>(module, "Options")
      .def(nb::init())
      .def_rw("device", &CallOptions::address)
      .def_rw("reference_device", &CallOptions::reference_address)
      .def_rw("settings", &CallOptions::settings)
      .def_rw("timeout", &CallOptions::timeout)
      .def_rw("compiler_flags", &CallOptions::compiler_flags)
      .def_rw("cold_cache", &CallOptions::cold_cache)
      .def_rw("budget", &CallOptions::budget)
      .def_rw("evaluations", &CallOptions::evaluations)
      .def_rw("jobs", &CallOptions::jobs)
      .def_rw("resume", &CallOptions::resume)
      .def_rw("seed", &CallOptions::seed)
      .def_rw("sanitize", &CallOptions::sanitize)
      .def_rw("strict", &CallOptions::strict);
  nb::class_<KernelKeys>(module, "Keys")
      .def_static("of", keys_of, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
                  nb::keep_alive<0, 5>())
      .def("save", write_kernel_file)
      .def("check", check_keys, nb::arg(), nb::arg().none())
      .def("bench", bench_keys, nb::arg(), nb::arg().none())
      .def("tune", tune_keys, nb::arg(), nb::arg().none())
      .def("run", run_keys);
  module.def("check", check_cases, nb::arg("patterns"), nb::arg("options"), nb::arg("exclude"),
             nb::arg("quick"), nb::arg("exhaustive"), nb::arg("shard"), nb::arg("duration").none(),
             nb::arg("expect").none(), nb::arg("reproducers").none(), nb::arg("progress").none());
  module.def("bench", run_benchmarks, nb::arg("patterns"), nb::arg("options"), nb::arg("scale"),
             nb::arg("progress").none());
}

}  // namespace clproof::kernels
