#include "kernels/sanitizer/instrument.hpp"

#include "core/base/environment.hpp"
#include "core/base/text.hpp"
#include "core/runtime/calls.hpp"
#include "core/runtime/compiler_options.hpp"
#include "core/runtime/quirks.hpp"
#include "harness/result_json.hpp"
#include "harness/workers/isolated_worker.hpp"
#include "harness/workers/server.hpp"
#include "kernels/sanitizer/parsing/device_macros.hpp"
#include "kernels/sanitizer/rewriting/rewriter.hpp"

namespace clproof::kernels::sanitizer {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Site, line, position, action, how, alignment, is_of_struct,
                                   subject, variable)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Object, name, space, element_bytes, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PointerArgument, index, name, space, grain, may_be_read)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Instrumented, source, reports, sites, objects, calls, arguments,
                                   global_cells, local_cells, local_bytes, sink_bytes,
                                   orders_global_memory, has_sub_group_barriers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InstrumentedBuilds, fast, reporting)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Dialect, version, has_wide_addresses, has_generic_space)

namespace {

struct InstrumentJob {
  static constexpr const char* name = "instrument";
  using Result = InstrumentedBuilds;

  std::string source;
  std::string kernel;
  Dialect dialect;
  std::vector<std::string> preprocessor_options;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InstrumentJob, source, kernel, dialect, preprocessor_options)

InstrumentedBuilds instrument_here(const InstrumentJob& job) {
  const Clang clang = Clang::find();
  std::vector<std::string> options = options_for(job.dialect);
  options.insert(options.end(), job.preprocessor_options.begin(), job.preprocessor_options.end());
  Preprocessed source(clang, job.source, options);
  const Syntax syntax(clang, source, job.dialect);
  return {Rewriter(source, syntax, false).rewrite(job.kernel),
          Rewriter(source, syntax, true).rewrite(job.kernel)};
}

// Clang's preprocessor gets the options that define or include, and the driver those that it still
// needs: OpenCL's own, except the ones that would only cost time.
std::string divide_options(const CompilerOptions& all, InstrumentJob& job) {
  std::string for_driver;
  bool is_operand = false;
  for (const std::string& word : all.words()) {
    const bool preprocesses =
        word.starts_with("-D") || word.starts_with("-U") || word.starts_with("-i");
    if (is_operand || preprocesses) job.preprocessor_options.push_back(word);

    if (word.starts_with("-cl-") && word != "-cl-opt-disable" && word != "-cl-kernel-arg-info")
      for_driver += word + ' ';
    is_operand = !is_operand && (word == "-D" || word == "-U" || word == "-include" ||
                                 word == "-imacros" || word == "-isystem");
  }
  for (const std::filesystem::path& folder : all.folders)
    job.preprocessor_options.push_back("-I" + folder.string());
  return for_driver + "-w";
}

}  // namespace

InstrumentedBuilds instrument(const TestPlan& plan, const std::string& kernel, TestContext& context,
                              const std::vector<std::string>& worker_command) {
  CompilerOptions options;
  options.add(context.flags() + ' ' + plan.options);
  for (const char* variable : quirks::option_variables) options.add(environment(variable));
  InstrumentJob job{.kernel = kernel};
  if (kernel.starts_with(quirks::renamed_prefix))
    job.kernel.erase(0, quirks::renamed_prefix.size());
  std::string for_driver = divide_options(options, job);

  constexpr const char* generic_feature = "__opencl_c_generic_address_space";
  constexpr const char* version_macro = "__OPENCL_C_VERSION__";
  std::set<std::string> names = macros_tested_by(plan.source, options);
  // Without -cl-std, some drivers choose a newer version than the specification says.
  names.insert({generic_feature, version_macro});
  const std::map<std::string, std::string> macros = device_macros(names, for_driver, context);
  const std::string version = macros.contains(version_macro) ? macros.at(version_macro) : "";
  job.dialect.version = version.starts_with('3')   ? "CL3.0"
                        : version.starts_with('2') ? "CL2.0"
                                                   : "CL1.2";
  job.dialect.has_generic_space = job.dialect.version == "CL2.0" ||
                                  macros.contains(generic_feature) ||
                                  quirks::always_has_generic_space(context.device().info());
  job.dialect.has_wide_addresses =
      device_value<cl_uint>(context.device().handle(), CL_DEVICE_ADDRESS_BITS) == 64;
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
  // The checks need OpenCL C 1.2, which has all that the earlier versions do.
  for (const char* earlier : {"-cl-std=CL1.0", "-cl-std=CL1.1"})
    replace_all(for_driver, earlier, "");
  reply.result->options = for_driver;
  return std::move(*reply.result);
}

void serve_instrumenting(Server& server) { server.handle<InstrumentJob>(instrument_here); }

}  // namespace clproof::kernels::sanitizer
