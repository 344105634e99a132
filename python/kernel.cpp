#include "checking.hpp"
#include "kernels/calls.hpp"
#include "kernels/description/kernel_file.hpp"
#include "kernels/description/keys.hpp"
#include "observer.hpp"
#include "report/products.hpp"
#include "text.hpp"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <filesystem>

namespace nb = nanobind;

namespace clproof::kernels {
namespace {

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
KernelDescription description_of(const nb::dict& keys, std::map<std::string, std::string> key_names,
                                 const std::filesystem::path& folder,
                                 const std::filesystem::path& array_folder, nb::handle allows) {
  KernelDescription description =
      describe_kernel(table_of(keys), {{}, folder, array_folder, std::move(key_names)});
  // A table has no order, and the parameters' order decides which combination is the default.
  const auto order =
      nb::cast<std::vector<std::string>>(nb::cast<nb::dict>(keys["parameters"]).keys());
  std::ranges::sort(description.parameters, {}, [&](const Parameter& parameter) {
    return std::find(order.begin(), order.end(), parameter.name);
  });
  if (allows.is_none()) return description;
  description.constraint_functions.emplace_back([allows](const Macros& macros) {
    const nb::gil_scoped_acquire held;
    return nb::cast<bool>(allows(macros));
  });
  return description;
}

// Each of these gives its results, and whether Ctrl-C stopped it.

nb::tuple check_described(const KernelDescription& description, const KernelOptions& options,
                          nb::handle progress) {
  CaseResult result;
  const bool interrupted = run_observed(progress, [&](const Observer& observer) {
    result = check_kernel(description, options, observer);
  });
  return nb::make_tuple(fields_of(result), interrupted);
}

nb::tuple bench_described(const KernelDescription& description, const KernelOptions& options,
                          nb::handle progress) {
  Measurement result;
  const bool interrupted = run_observed(progress, [&](const Observer& observer) {
    result = bench_kernel(description, options, report::all_products().benchmarks, observer);
  });
  return nb::make_tuple(fields_of(result), interrupted);
}

nb::tuple tune_described(const KernelDescription& description, const KernelOptions& options,
                         nb::handle progress) {
  TuneResults run;
  const bool interrupted = run_observed(progress, [&](const Observer& observer) {
    run = tune_kernel(description, options, observer);
  });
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
  return nb::make_tuple(candidates, best, python_text(run.detail), interrupted);
}

nb::tuple run_described(const KernelDescription& description, const KernelOptions& options,
                        const std::filesystem::path& folder) {
  std::vector<std::string> names;
  const bool interrupted = run_observed(nb::none(), [&](const Observer& observer) {
    names = run_kernel(description, options, folder, observer);
  });
  return nb::make_tuple(names, interrupted);
}

}  // namespace

void define_kernel(nb::module_& module) {
  nb::class_<KernelDescription>(module, "Description")
      .def_static("of", description_of, nb::arg(), nb::arg(), nb::arg(), nb::arg(),
                  nb::arg().none(), nb::keep_alive<0, 5>())
      .def("save", write_kernel_file)
      .def("check", check_described, nb::arg(), nb::arg().none())
      .def("bench", bench_described, nb::arg(), nb::arg().none())
      .def("tune", tune_described, nb::arg(), nb::arg().none())
      .def("run", run_described);
}

}  // namespace clproof::kernels
