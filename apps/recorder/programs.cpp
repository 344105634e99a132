// Follows each program from its source, through compiling, linking and binaries, to its builds.

#include "core/base/environment.hpp"
#include "core/runtime/quirks.hpp"
#include "objects.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

namespace clproof::recorder {
namespace {

struct ProgramObject {
  /// Nothing if it was not made from source.
  std::optional<std::string> source;
  /// What it was made from otherwise.
  BuildRecord origin{.omission = Omission::extension};
  /// By device. The null one stands for all.
  std::map<cl_device_id, std::shared_ptr<const BuildRecord>> builds;
};

// A handle that is used again replaces its old entry.
using Programs = std::map<cl_program, ProgramObject>;

ProgramObject program_object(cl_program program) { return (*lasting<Programs>().lock())[program]; }

cl_program remember(cl_program program, ProgramObject object) {
  (*lasting<Programs>().lock())[program] = std::move(object);
  return program;
}

std::string text_or_nothing(const char* text) { return text == nullptr ? "" : text; }

std::string source_file_of(const unsigned char* binary, std::size_t size) {
  const auto [high, low] = hash_of({reinterpret_cast<const char*>(binary), size});
  return store().settings.source_folder + '/' + std::to_string(high) + '-' + std::to_string(low);
}

BuildRecord origin_of_binary(const unsigned char* binary, std::size_t size) {
  BuildRecord unknown{.omission = Omission::binary};
  if (store().settings.source_folder.empty()) return unknown;
  const std::string path = source_file_of(binary, size);
  try {
    BuildRecord origin = read_cbor(path);
    utimensat(AT_FDCWD, path.c_str(), nullptr, 0);  // Those that are not used get removed.
    return origin;
  } catch (const nlohmann::json::exception&) {
    return unknown;
  }
}

// A program with its own cache gives only the binary on its next run.
void keep_sources(cl_program program, const unsigned char* const* binaries) {
  if (store().settings.source_folder.empty()) return;
  const auto sizes =
      ask_list<std::size_t>(below->clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
  const auto devices = ask_list<cl_device_id>(below->clGetProgramInfo, program, CL_PROGRAM_DEVICES);
  for (std::size_t index = 0; index < std::min(sizes.size(), devices.size()); ++index) {
    if (binaries[index] == nullptr || sizes[index] == 0) continue;
    const std::shared_ptr<const BuildRecord> build = build_of(program, devices[index]);
    if (!build->omission) write_cbor(source_file_of(binaries[index], sizes[index]), *build);
  }
}

BuildRecord compiled(cl_program program, const char* options,
                     std::map<std::string, std::string> headers = {}) {
  const ProgramObject object = program_object(program);
  if (!object.source) return object.origin;
  std::error_code ignored;
  Unit unit{*object.source, text_or_nothing(options), std::filesystem::current_path(ignored),
            std::move(headers)};
  for (const char* name : quirks::option_variables) unit.variables[name] = environment(name);
  return {.units = {unit}};
}

std::shared_ptr<const BuildRecord> announce(BuildRecord build, cl_device_id device) {
  build.id = ++store().counts->programs;

  build.device = describe(device);
  store().log("build", build);
  if (build.may_read_headers()) store().wait_for_file(receipt_file(build.id));
  return std::make_shared<const BuildRecord>(std::move(build));
}

void assign(cl_program program, std::span<const cl_device_id> devices,
            const std::shared_ptr<const BuildRecord>& build) {
  const auto programs = lasting<Programs>().lock();
  auto& builds = (*programs)[program].builds;
  if (devices.empty()) builds = {{nullptr, build}};
  for (cl_device_id device : devices) builds[device] = build;
}

std::span<const cl_device_id> listed(cl_uint count, const cl_device_id* devices) {
  return {devices, devices == nullptr ? 0 : count};
}

cl_device_id first_device(cl_program program, std::span<const cl_device_id> devices) {
  if (!devices.empty()) return devices[0];
  const auto all = ask_list<cl_device_id>(below->clGetProgramInfo, program, CL_PROGRAM_DEVICES);
  return all.empty() ? nullptr : all[0];
}

// The driver may crash in `run`, or call back the program, which may then launch a kernel.
template <class Run>
cl_int record_build(cl_program program, std::span<const cl_device_id> devices, BuildRecord record,
                    const Run& run) {
  const auto build = announce(std::move(record), first_device(program, devices));
  assign(program, devices, build);
  const cl_int status = run();
  if (status != CL_SUCCESS) ++store().counts->failed_builds;
  store().log("built", build->id);
  return status;
}

void intercept_creation(Interception& calls) {
  calls.add<&cl_icd_dispatch::clCreateProgramWithSource>([](auto call, cl_context context,
                                                            cl_uint count, const char** texts,
                                                            const std::size_t* lengths,
                                                            cl_int* status) {
    cl_program program = call(context, count, texts, lengths, status);
    std::string source;
    for (cl_uint index = 0; program != nullptr && index < count; ++index) {
      const bool has_length = lengths != nullptr && lengths[index] != 0;
      // Many programs count the null at the end.
      source.append(texts[index], strnlen(texts[index], has_length ? lengths[index] : PTRDIFF_MAX));
    }
    return remember(program, {source});
  });
  calls.add<&cl_icd_dispatch::clCreateProgramWithBinary>(
      [](auto call, cl_context context, cl_uint count, const cl_device_id* devices,
         const std::size_t* sizes, const unsigned char** binaries, auto... rest) -> cl_program {
        cl_program program = call(context, count, devices, sizes, binaries, rest...);
        if (program == nullptr) return nullptr;
        return remember(program, {.origin = origin_of_binary(binaries[0], sizes[0])});
      });
  calls.add<&cl_icd_dispatch::clCreateProgramWithIL>([](auto call, auto... rest) {
    return remember(call(rest...), {.origin = {.omission = Omission::spir_v}});
  });
  calls.add<&cl_icd_dispatch::clCreateProgramWithBuiltInKernels>(
      [](auto call, auto... rest) { return remember(call(rest...), {}); });
}

}  // namespace

DeviceRecord describe(cl_device_id device) {
  if (device == nullptr) return {};
  while (auto* parent = ask<cl_device_id>(below->clGetDeviceInfo, device, CL_DEVICE_PARENT_DEVICE))
    device = parent;
  auto* platform = ask<cl_platform_id>(below->clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
  cl_uint count = 0;
  below->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
  std::vector<cl_device_id> all(count);
  below->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, all.data(), nullptr);
  return {ask_text(below->clGetPlatformInfo, platform, CL_PLATFORM_NAME),
          ask_text(below->clGetDeviceInfo, device, CL_DEVICE_NAME),
          static_cast<std::size_t>(std::ranges::find(all, device) - all.begin())};
}

std::shared_ptr<const BuildRecord> build_of(cl_program program, cl_device_id device) {
  BuildRecord origin;
  {
    const auto programs = lasting<Programs>().lock();
    const ProgramObject& object = (*programs)[program];
    if (object.builds.contains(device)) return object.builds.at(device);
    if (!object.builds.empty()) return object.builds.begin()->second;
    origin = object.origin;
  }
  const auto build = announce(origin, device);
  store().log("built", build->id);
  assign(program, {}, build);
  return build;
}

void intercept_programs(Interception& calls) {
  intercept_creation(calls);
  calls.add<&cl_icd_dispatch::clBuildProgram>([](auto call, cl_program program, cl_uint count,
                                                 const cl_device_id* devices, const char* options,
                                                 auto... rest) {
    return record_build(program, listed(count, devices), compiled(program, options),
                        [&] { return call(program, count, devices, options, rest...); });
  });
  calls.add<&cl_icd_dispatch::clCompileProgram>([](auto call, cl_program program, cl_uint count,
                                                   const cl_device_id* devices, const char* options,
                                                   cl_uint header_count, const cl_program* headers,
                                                   const char** names, auto... rest) {
    std::map<std::string, std::string> texts;
    for (cl_uint index = 0; headers != nullptr && names != nullptr && index < header_count; ++index)
      texts.emplace(text_or_nothing(names[index]),
                    program_object(headers[index]).source.value_or(""));
    return record_build(program, listed(count, devices), compiled(program, options, texts), [&] {
      return call(program, count, devices, options, header_count, headers, names, rest...);
    });
  });
  calls.add<&cl_icd_dispatch::clLinkProgram>(
      [](auto call, cl_context context, cl_uint count, const cl_device_id* devices,
         const char* options, cl_uint input_count, const cl_program* inputs, auto... rest) {
        BuildRecord linked{.link_options = text_or_nothing(options)};
        cl_device_id device = nullptr;
        for (cl_program input : std::span(inputs, inputs == nullptr ? 0 : input_count)) {
          if (input == nullptr) continue;
          const auto part = build_of(input, device = first_device(input, listed(count, devices)));
          linked.units.insert(linked.units.end(), part->units.begin(), part->units.end());
          if (part->omission) linked.omission = part->omission;
        }
        const auto build = announce(linked, device);
        cl_program program = call(context, count, devices, options, input_count, inputs, rest...);
        if (program == nullptr) ++store().counts->failed_builds;
        store().log("built", build->id);
        return remember(program, {.origin = linked, .builds = {{nullptr, build}}});
      });
  calls.add<&cl_icd_dispatch::clGetProgramInfo>([](auto call, cl_program program,
                                                   cl_program_info name, std::size_t size,
                                                   void* value, std::size_t* needed) {
    const cl_int status = call(program, name, size, value, needed);
    if (status == CL_SUCCESS && name == CL_PROGRAM_BINARIES && value != nullptr)
      keep_sources(program, static_cast<const unsigned char* const*>(value));
    return status;
  });
}

}  // namespace clproof::recorder
