#include "kernels/sanitizer/instrument.hpp"

#include "core/base/environment.hpp"
#include "core/base/patterns.hpp"
#include "core/runtime/calls.hpp"
#include "core/runtime/compiler_options.hpp"
#include "core/runtime/includes.hpp"
#include "core/runtime/program_file.hpp"
#include "core/runtime/quirks.hpp"
#include "harness/result_json.hpp"

#include "harness/workers/server.hpp"
#include "kernels/sanitizer/parsing/device_macros.hpp"
#include "kernels/sanitizer/rewriting/rewriter.hpp"

namespace clproof::kernels::sanitizer {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Site, line, position, action, how, alignment, subject, variable)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Object, name, space, element_bytes, line, row_lengths, members)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PointerArgument, index, name, space, grain, may_be_read)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Instrumented, source, sizing_source, reports, global_accesses,
                                   sites, objects, calls, arguments, global_cells, local_cells,
                                   local_bytes, sink_bytes, orders_global_memory, uses_sub_groups,
                                   has_sub_group_barriers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InstrumentedBuilds, fast, reporting, options)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Dialect, version, has_wide_addresses, has_generic_space, option)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ParseRequest, source, dialects, preprocessor_options,
                                   driver_options)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outline::Run, offset, count, type)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outline::Parameter, name, kind, bytes, runs, scalar, is_restrict)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outline, source, saturating_source, options, parameters,
                                   built_ins, has_floats, hides_padding, depends_on_order,
                                   has_state)

namespace {

struct InstrumentJob {
  static constexpr const char* name = "instrument";
  using Result = InstrumentedBuilds;

  ParseRequest request;
  std::string kernel;
  SharedBuffers shared;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InstrumentJob, request, kernel, shared)

struct OutlineJob {
  static constexpr const char* name = "outline";
  using Result = Outline;

  ParseRequest request;
  std::vector<std::string> kernels;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OutlineJob, request, kernels)

struct SimplifyJob {
  static constexpr const char* name = "simplify";
  using Result = Simplifications;

  ParseRequest request;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SimplifyJob, request)

Preprocessed preprocess(const ParseRequest& request, bool keeps_pragmas) {
  std::vector<std::string> options = options_for(request.dialects.at(0));
  append(options, request.preprocessor_options);
  return {Clang::find(), request.source, options, keeps_pragmas};
}

struct Parsed {
  Parsed(const ParseRequest& request, bool keeps_pragmas)
      : source(preprocess(request, keeps_pragmas)) {
    for (const Dialect& dialect : request.dialects) {
      try {
        syntax = std::make_unique<Syntax>(Clang::find(), source, dialect);
        options = request.driver_options + dialect.option;
        return;
      } catch (const Obstacle&) {
        if (&dialect == &request.dialects.back()) throw;
      }
    }
  }

  std::string portable_options() const {
    std::string kept;
    for (const std::string& word : split(options, " ")) {
      if (!matches("-cl-nv-*", word) && !matches("-cl-intel-*", word)) kept += word + ' ';
    }
    return kept;
  }

  Preprocessed source;
  std::unique_ptr<Syntax> syntax;
  std::string options;
};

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

std::string name_in_source(const Launch& launch) {
  return launch.kernel.substr(
      launch.kernel.starts_with(quirks::renamed_prefix) ? quirks::renamed_prefix.size() : 0);
}

// Where macros name them, only a preprocessor can list the headers.
std::vector<std::filesystem::path> headers_read(const ParseRequest& request,
                                                const CompilerOptions& options) {
  Headers headers = headers_of(request.source, options);
  if (headers.is_complete) return headers.files;
  try {
    for (const std::filesystem::path file : preprocess(request, false).files()) {
      if (std::error_code absent; is_regular_file(file, absent)) headers.files.push_back(file);
    }
  } catch (const Obstacle&) {
    // It may need the driver's macros, and is tried again with those.
  }
  return headers.files;
}

template <class Result, class Compute>
std::shared_ptr<const Result> remembered(
    std::map<std::string, std::shared_ptr<const Result>>& answers, const nlohmann::json& question,
    const Compute& compute) {
  constexpr std::size_t max_answers = 16;
  const std::string key = digest(cbor_of(question));
  if (answers.contains(key)) return answers.at(key);
  if (answers.size() == max_answers) answers.clear();
  auto answer = std::make_shared<const Result>(compute());
  return answers[key] = answer;
}

}  // namespace

ParseRequest Instrumenter::request_for(const TestPlan& plan) {
  CompilerOptions options;
  options.add(context_.flags() + ' ' + plan.options);
  for (const char* variable : quirks::option_variables) options.add(environment(variable));
  const DividedOptions divided = divide(options);
  ParseRequest request{
      plan.source, {Dialect{"CL1.2"}}, divided.for_preprocessor, divided.for_driver};
  std::set<std::string> names =
      macros_tested_by(plan.source, headers_read(request, options), options);
  names.insert({generic_macro, version_macro});
  const std::string flags = divided.for_driver + divided.version;
  const auto macros =
      remembered(macros_, {names, flags}, [&] { return device_macros(names, flags, context_); });

  request.dialects = dialects_of(context_.device(), divided.version, *macros);
  request.source.clear();
  for (const std::string& name : names) request.source += "#undef " + name + '\n';
  for (const auto& [name, text] : *macros)
    request.source += fmt::format("#define {} {}\n", name, text);
  request.source += "#line 1 \"source\"\n" + plan.source;
  return request;
}

template <class Job>
Job::Result Instrumenter::call(const Job& job) {
  constexpr double timeout = 60;
  context_.announce(Phase::build);
  Reply reply = worker_.call(job, {timeout, timeout});
  if (reply.result) return std::move(*reply.result);
  const bool is_explained = reply.fault.kind == Fault::Kind::unavailable;
  throw Obstacle((is_explained ? "" : "the instrumenter failed: ") + reply.fault.detail);
}

std::shared_ptr<const InstrumentedBuilds> Instrumenter::instrument(const TestPlan& plan,
                                                                   const Launch& launch) {
  SharedBuffers shared;
  std::map<std::size_t, std::size_t> first_uses;
  for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
    const Argument& argument = launch.arguments[index];
    if (argument.kind != Argument::Kind::buffer) continue;
    const auto [first, is_new] = first_uses.try_emplace(argument.number, index);
    if (!is_new) shared[index] = first->second;
  }
  return remembered(builds_, {plan.source, plan.options, launch.kernel, shared}, [&] {
    return call(InstrumentJob{request_for(plan), name_in_source(launch), shared});
  });
}

std::shared_ptr<const Outline> Instrumenter::outline(const TestPlan& plan) {
  const std::vector<std::string> kernels = transformed(plan.launches, name_in_source);
  return remembered(outlines_, {plan.source, plan.options, kernels}, [&] {
    return call(OutlineJob{request_for(plan), kernels});
  });
}

Simplifications Instrumenter::simplifications(const TestPlan& plan) {
  return call(SimplifyJob{request_for(plan)});
}

void serve_instrumenting(Server& server) {
  server.handle<InstrumentJob>([](const InstrumentJob& job) -> InstrumentedBuilds {
    const Parsed parsed(job.request, false);
    const auto rewrite = [&](bool reports) {
      return Rewriter(parsed.source, *parsed.syntax, reports).rewrite(job.kernel, job.shared);
    };
    InstrumentedBuilds builds{rewrite(false)};
    builds.reporting = rewrite(true);
    builds.options = parsed.options;
    return builds;
  });
  server.handle<OutlineJob>([](const OutlineJob& job) {
    const Parsed parsed(job.request, true);
    Outline outline = outline_of(parsed.source, *parsed.syntax, job.kernels);
    outline.options = parsed.portable_options();
    return outline;
  });
  server.handle<SimplifyJob>([](const SimplifyJob& job) {
    const Parsed parsed(job.request, true);
    Simplifications all = simplifications_of(parsed.source, *parsed.syntax);
    all.options = parsed.portable_options();
    return all;
  });
}

}  // namespace clproof::kernels::sanitizer
