#include <clproof/program.hpp>

#include "core/base/environment.hpp"
#include "core/base/file_identity.hpp"
#include "core/base/input_file.hpp"
#include "core/runtime/calls.hpp"
#include "core/runtime/drivers.hpp"
#include "core/runtime/includes.hpp"
#include "core/runtime/program_file.hpp"
#include "core/runtime/signature.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <span>
#include <utility>

namespace clproof {
namespace {

namespace fs = std::filesystem;
using Handle = std::shared_ptr<_cl_program>;

std::string log_of(cl_program program, const Device& device) {
  return query_text("clGetProgramBuildInfo", clGetProgramBuildInfo, program, device.handle(),
                    CL_PROGRAM_BUILD_LOG);
}

// PoCL 3 cannot search an -I folder that is in quotes and has a space or an apostrophe. So each
// such folder is opened, and named by its descriptor.
class FolderAliases {
 public:
  ~FolderAliases() {
    for (const auto& [descriptor, folder] : folders_) close(descriptor);
  }

  std::string apply_to(const std::string& flags) {
    CompilerOptions options;
    options.add(flags);
    for (fs::path& folder : options.folders) {
      if (!needs_quotes(folder)) continue;
      const int descriptor = open(folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC);
      folders_.emplace_back(descriptor, folder);
      folder = path_of_descriptor(descriptor);
    }
    return folders_.empty() ? flags : options.text();
  }

  std::string restore_in(std::string log) const {
    for (const auto& [descriptor, folder] : folders_)
      replace_all(log, path_of_descriptor(descriptor) + '/', folder + '/');
    return log;
  }

 private:
  std::vector<std::pair<int, std::string>> folders_;
};

Handle build(cl_program program, const Device& device, const std::string& flags) {
  Handle handle(program, clReleaseProgram);
  require_address_space();
  cl_device_id id = device.handle();
  const bool on_pocl = is_pocl(device.info().platform_version);
  FolderAliases aliases;
  const std::string given = on_pocl ? aliases.apply_to(flags) : flags;
  const cl_int status = clBuildProgram(program, 1, &id, given.c_str(), nullptr, nullptr);
  if (status == CL_SUCCESS) return handle;
  const std::string log = aliases.restore_in(log_of(program, device));
  if (on_pocl && log.find("error") == std::string::npos) {
    if (const std::string problem = pocl_cache_problem(); !problem.empty())
      throw OutputError(problem);
  }
  throw OpenClError(status, "clBuildProgram", device.info().name, log);
}

Handle from_source(const Context& context, std::string_view source, const std::string& flags) {
  const std::string terminated(source);
  const char* text = terminated.c_str();
  cl_int status = CL_SUCCESS;
  cl_program program = clCreateProgramWithSource(context.handle(), 1, &text, nullptr, &status);
  check(status, "clCreateProgramWithSource", context.device());
  return build(program, context.device(), flags);
}

Handle from_binary(const Context& context, const std::string& binary, const std::string& flags) {
  cl_device_id device = context.device().handle();
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  const std::size_t size = binary.size();
  cl_int status = CL_SUCCESS;
  cl_program program =
      clCreateProgramWithBinary(context.handle(), 1, &device, &size, &bytes, nullptr, &status);
  check(status, "clCreateProgramWithBinary", context.device());
  return build(program, context.device(), flags);
}

// In an adopted context, a program has a slot for the binary of each of several devices.
std::string binary_of(const Program& program) {
  constexpr const char* call = "clGetProgramInfo";
  // PoCL compiles again, and then crashes unless it can allocate this much.
  constexpr std::size_t scratch_bytes = std::size_t{256} << 20U;
  require_address_space(scratch_bytes);
  const Device& device = program.context().device();
  const auto devices =
      query_list<cl_device_id>(call, clGetProgramInfo, program.handle(), CL_PROGRAM_DEVICES);
  const auto sizes =
      query_list<std::size_t>(call, clGetProgramInfo, program.handle(), CL_PROGRAM_BINARY_SIZES);
  std::vector<std::string> binaries;
  std::vector<char*> destinations;
  binaries.reserve(sizes.size());
  destinations.reserve(sizes.size());
  for (const std::size_t size : sizes)
    destinations.push_back(binaries.emplace_back(size, '\0').data());
  std::size_t index = std::find(devices.begin(), devices.end(), device.handle()) - devices.begin();
  if (sizes.size() == 1) index = 0;  // PoCL lists only the device that it built for.
  if (index >= sizes.size() || sizes[index] == 0)
    throw UnavailableError(device.info().name + " does not give out built programs");
  check(clGetProgramInfo(program.handle(), CL_PROGRAM_BINARIES,
                         std::span(destinations).size_bytes(), destinations.data(), nullptr),
        call, device);
  return std::move(binaries[index]);
}

fs::path user_directory(const char* variable, const char* under_home, const char* own) {
  if (const fs::path chosen = environment(variable); !chosen.empty()) return chosen / own;
  const fs::path home = environment("HOME");
  return home.empty() ? home : home / under_home / own;
}

}  // namespace

fs::path default_cache_directory() { return user_directory("XDG_CACHE_HOME", ".cache", "clproof"); }

fs::path default_tuning_directory() {
  return user_directory("XDG_CONFIG_HOME", ".config", "clproof/tunings");
}

std::string read_flags_file(const fs::path& path) {
  return fmt::format("{}", fmt::join(split(read_text_file(path, 1), " \t\r\n"), " "));
}

Program::Program(Context context, std::string_view source, const BuildOptions& options)
    : context_(std::move(context)), source_digest_(source_digest(source)) {
  const ProgramIdentity identity(context_.device().info(), source_digest_);
  if (!options.binary.empty()) {
    const ProgramFile file = read_program_file(options.binary, identity);
    handle_ = from_binary(context_, file.binary, options.flags);
    if (options.check_arguments)
      signatures_ = std::make_shared<Signatures>(parse_signatures(file.signatures));
    origin_ = Origin::file;
    return;
  }
  const CacheEntry entry(context_, source, options, options.check_arguments ? "signatures" : "");
  if (const std::optional<Program> cached = entry.load()) {
    *this = *cached;
    return;
  }
  if (options.check_arguments) {
    const std::string flags = fmt::format("{} {}", options.flags, argument_info_option);
    try {
      handle_ = from_source(context_, source, flags);
      signatures_ = std::make_shared<Signatures>(signatures_of(*this, source, flags));
    } catch (const OpenClError&) {
      // The checks must not cost a program its build. With the option, NVIDIA's driver fails on a
      // kernel that has no arguments.
    }
  }
  if (!handle_) handle_ = from_source(context_, source, options.flags);
  entry.store(*this);
}

Program Program::from_file(Context context, const fs::path& source, const BuildOptions& options) {
  const std::string text = read_source_file(source);
  if (!may_include_headers(text)) return {std::move(context), text, options};
  const std::string directive = include_directive(source);
  const Headers headers = headers_of(directive, {});
  // A header that is not beside the file may be in any folder that the driver searches.
  const bool known = headers.is_complete && !headers.has_missing;
  return {std::move(context), digest_comment(headers, known) + directive, options};
}

void Program::save(const fs::path& path) const {
  write_program_file(path, {context_.device().info(), source_digest_},
                     {signatures_ ? text_of(*signatures_) : "", binary_of(*this)});
}

std::string Program::build_log() const { return log_of(handle(), context_.device()); }

}  // namespace clproof
