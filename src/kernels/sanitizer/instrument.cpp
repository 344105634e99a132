#include "kernels/sanitizer/instrument.hpp"

#include "core/base/environment.hpp"
#include "core/base/patterns.hpp"
#include "core/runtime/calls.hpp"
#include "core/runtime/compiler_options.hpp"
#include "core/runtime/quirks.hpp"
#include "harness/result_json.hpp"
#include "harness/workers/isolated_worker.hpp"
#include "harness/workers/server.hpp"
#include "kernels/sanitizer/parsing/device_macros.hpp"
#include "kernels/sanitizer/rewriting/rewriter.hpp"

namespace clproof::kernels::sanitizer {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Site, line, position, action, how, alignment, subject, variable)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Object, name, space, element_bytes, line, row_lengths, members)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PointerArgument, index, name, space, grain, may_be_read)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Instrumented, source, sizing_source, reports, global_accesses,
                                   sites, objects, calls, arguments, global_cells, local_cells,
                                   local_bytes, sink_bytes, orders_global_memory,
                                   has_sub_group_barriers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InstrumentedBuilds, fast, reporting, options)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Dialect, version, has_wide_addresses, has_generic_space, option)

namespace {

struct InstrumentJob {
  static constexpr const char* name = "instrument";
  using Result = InstrumentedBuilds;

  std::string source;
  std::string kernel;
  /// The first that the source is valid in is used.
  std::vector<Dialect> dialects;
  std::vector<std::string> preprocessor_options;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InstrumentJob, source, kernel, dialects, preprocessor_options)

InstrumentedBuilds instrument_here(const InstrumentJob& job) {
  const Clang clang = Clang::find();
  std::vector<std::string> options = options_for(job.dialects.at(0));
  options.insert(options.end(), job.preprocessor_options.begin(), job.preprocessor_options.end());
  Preprocessed source(clang, job.source, options);
  std::optional<Syntax> syntax;
  auto dialect = job.dialects.begin();
  while (!syntax) {
    try {
      syntax.emplace(clang, source, *dialect);
    } catch (const Obstacle&) {
      if (++dialect == job.dialects.end()) throw;
    }
  }
  return {Rewriter(source, *syntax, false).rewrite(job.kernel),
          Rewriter(source, *syntax, true).rewrite(job.kernel), dialect->option};
}

struct DividedOptions {
  std::vector<std::string> for_preprocessor;
  /// OpenCL's own, except those that would only cost time.
  std::string for_driver = "-w ";
  /// The last -cl-std, if there is one.
  std::string version;
};

DividedOptions divide(const CompilerOptions& all) {
  DividedOptions divided;
  bool is_operand = false;
  for (const std::string& word : all.words()) {
    if (is_operand || matches("-[DUi]*", word)) {
      divided.for_preprocessor.push_back(word);
    } else if (word.starts_with("-cl-std=")) {
      divided.version = word;
    } else if (word.starts_with("-cl-") && word != "-cl-opt-disable" &&
               word != "-cl-kernel-arg-info") {
      divided.for_driver += word + ' ';
    }
    is_operand = !is_operand && (matches("-[DU]", word) || word == "-include" ||
                                 word == "-imacros" || word == "-isystem");
  }
  for (const std::filesystem::path& folder : all.folders)
    divided.for_preprocessor.push_back("-I" + folder.string());
  return divided;
}

constexpr const char* generic_macro = "__opencl_c_generic_address_space";
constexpr const char* version_macro = "__OPENCL_C_VERSION__";

std::vector<Dialect> dialects_of(const Device& device, const std::string& option,
                                 const std::map<std::string, std::string>& macros) {
  const bool is_wide = device_value<cl_uint>(device.handle(), CL_DEVICE_ADDRESS_BITS) == 64;
  // The checks need OpenCL C 1.2, which has all that the earlier versions do.
  const Dialect oldest{"CL1.2", is_wide, false, "-cl-std=CL1.2"};
  if (option.starts_with("-cl-std=CL1")) return {oldest};
  // Without the option, some drivers choose a newer version than the specification says.
  const char major = macros.contains(version_macro) ? macros.at(version_macro)[0] : '1';
  const bool hides_generic = quirks::hides_generic_space(device.info());
  const Dialect own{major == '3'   ? "CL3.0"
                    : major == '2' ? "CL2.0"
                                   : "CL1.2",
                    is_wide, major == '2' || macros.contains(generic_macro) || hides_generic,
                    option};
  if (hides_generic && option.empty()) return {oldest, own};
  return {own};
}

}  // namespace

InstrumentedBuilds instrument(const TestPlan& plan, const std::string& kernel, TestContext& context,
                              const std::vector<std::string>& worker_command) {
  CompilerOptions options;
  options.add(context.flags() + ' ' + plan.options);
  for (const char* variable : quirks::option_variables) options.add(environment(variable));
  const DividedOptions divided = divide(options);
  std::set<std::string> names = macros_tested_by(plan.source, options);
  names.insert({generic_macro, version_macro});
  const std::map<std::string, std::string> macros =
      device_macros(names, divided.for_driver + divided.version, context);

  InstrumentJob job{"", kernel, dialects_of(context.device(), divided.version, macros),
                    divided.for_preprocessor};
  if (kernel.starts_with(quirks::renamed_prefix))
    job.kernel.erase(0, quirks::renamed_prefix.size());
  for (const std::string& name : names) job.source += "#undef " + name + '\n';
  for (const auto& [name, text] : macros) job.source += fmt::format("#define {} {}\n", name, text);
  job.source += "#line 1 \"source\"\n" + plan.source;

  constexpr double timeout = 60;
  context.announce(Phase::build);
  Reply reply = IsolatedWorker(worker_command).call(job, {timeout, timeout});
  if (!reply.result) {
    const bool is_explained = reply.fault.kind == Fault::Kind::unavailable;
    throw Obstacle((is_explained ? "" : "the instrumenter failed: ") + reply.fault.detail);
  }
  reply.result->options.insert(0, divided.for_driver);
  return std::move(*reply.result);
}

void serve_instrumenting(Server& server) { server.handle<InstrumentJob>(instrument_here); }

}  // namespace clproof::kernels::sanitizer
