#include "core/runtime/signature.hpp"

#include "core/runtime/calls.hpp"
#include "core/runtime/quirks.hpp"

#include <fmt/core.h>

#include <sstream>

namespace clproof {
namespace {

constexpr std::string_view probe_prefix = "clproof_type_of_";
constexpr std::array<std::size_t, 6> vector_widths{1, 2, 3, 4, 8, 16};

std::string vector_name(ScalarType scalar, std::size_t width) {
  return std::string(name_of(scalar)) + (width == 1 ? "" : std::to_string(width));
}

void resolve_built_in(DeclaredArgument& argument) {
  for (const ScalarType scalar : all_scalar_types) {
    if (!argument.type_name.starts_with(name_of(scalar))) continue;
    for (const std::size_t width : vector_widths) {
      if (argument.type_name != vector_name(scalar, width)) continue;
      argument.scalar = scalar;
      argument.width = width;
    }
  }
}

DeclaredArgument describe_argument(cl_kernel kernel, cl_uint index) {
  constexpr const char* call = "clGetKernelArgInfo";
  DeclaredArgument argument;
  argument.type_name = query_text(call, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
  const bool pointer = argument.type_name.ends_with('*');
  if (pointer)
    argument.type_name =
        std::string(trim(argument.type_name.substr(0, argument.type_name.size() - 1)));
  replace_all(argument.type_name, "unsigned ", "u");
  resolve_built_in(argument);
  const auto space = query<cl_kernel_arg_address_qualifier>(call, clGetKernelArgInfo, kernel, index,
                                                            CL_KERNEL_ARG_ADDRESS_QUALIFIER);
  if (space == CL_KERNEL_ARG_ADDRESS_GLOBAL) argument.space = AddressSpace::global;
  if (space == CL_KERNEL_ARG_ADDRESS_CONSTANT) argument.space = AddressSpace::constant;
  if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) argument.space = AddressSpace::local;
  const auto qualifiers = query<cl_kernel_arg_type_qualifier>(call, clGetKernelArgInfo, kernel,
                                                              index, CL_KERNEL_ARG_TYPE_QUALIFIER);
  argument.is_const = argument.space == AddressSpace::constant ||
                      (pointer && (qualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0);
  if (argument.is_image())
    argument.is_const = query<cl_kernel_arg_access_qualifier>(
                            call, clGetKernelArgInfo, kernel, index,
                            CL_KERNEL_ARG_ACCESS_QUALIFIER) == CL_KERNEL_ARG_ACCESS_READ_ONLY;
  // The name of a typedef of a pointer has no star, and says nothing of what is pointed to.
  if (!pointer && argument.space != AddressSpace::value && !argument.is_object())
    argument.type_name = "void";
  argument.name = query_text(call, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_NAME);
  if (argument.name.starts_with(quirks::renamed_prefix))
    argument.name.erase(0, quirks::renamed_prefix.size());
  return argument;
}

Signature signature_of(cl_kernel kernel) {
  Signature signature(
      query<cl_uint>("clGetKernelInfo", clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS));
  try {
    for (cl_uint index = 0; index < signature.size(); ++index)
      signature[index] = describe_argument(kernel, index);
  } catch (const OpenClError& error) {
    if (error.code() != CL_KERNEL_ARG_INFO_NOT_AVAILABLE) throw;
  }
  return signature;
}

struct ProgramKernels {
  Signatures signatures;
  /// The required work-group size of each typedef's probe kernel.
  std::map<std::string, std::array<std::size_t, 3>> probes;
};

ProgramKernels kernels_of(const Program& program) {
  ProgramKernels found;
  for (const std::string& name : split(query_text("clGetProgramInfo", clGetProgramInfo,
                                                  program.handle(), CL_PROGRAM_KERNEL_NAMES),
                                       ";")) {
    const Kernel kernel(program, name);
    if (name.starts_with(probe_prefix)) {
      found.probes[name.substr(probe_prefix.size())] = kernel.work_group_info().required_size;
    } else {
      found.signatures[name] = signature_of(kernel.handle());
    }
  }
  return found;
}

bool may_be_alias(const DeclaredArgument& argument) {
  return !argument.scalar && is_identifier(argument.type_name) && argument.type_name != "void" &&
         !argument.is_object();
}

std::string describe_host_type(const HostType& given) {
  std::string name = fmt::format("{}-byte type", given.bytes);
  if (given.number != HostType::Number::none)
    name = vector_name(scalar_type_of(given), given.bytes / given.number_bytes);
  if (given.role == HostType::Role::local_memory) return "LocalMemory";
  if (given.role == HostType::Role::value) return "a value of type " + name;
  return given.number == HostType::Number::none ? "a buffer" : "a buffer of " + name;
}

HostType::Role expected_role(const DeclaredArgument& declared) {
  if (declared.space == AddressSpace::value) return HostType::Role::value;
  if (declared.space == AddressSpace::local) return HostType::Role::local_memory;
  return HostType::Role::buffer;
}

// A zero is a null pointer, and a value that is no number may be a wrapper around a cl_mem.
bool may_stand_for_buffer(const HostType& given) {
  return given.is_zero ||
         (given.role == HostType::Role::value && given.number == HostType::Number::none);
}

// Whether a number or vector gives the kernel the value that the caller means.
bool value_fits(const HostType& given, ScalarType device, std::size_t width) {
  const std::size_t stored_width = width == 3 ? 4 : width;
  if (given.bytes != size_of(device) * stored_width) return false;
  if (given.is_zero) return true;
  const ScalarType host = scalar_type_of(given);
  if (is_float(host)) return host == device;
  // The host has no half type, so it passes the bits in a 16-bit integer.
  if (device == ScalarType::half) return size_of(host) == 2;
  return !is_float(device);
}

// Programs reinterpret buffers on purpose, so this refuses only what is never meant.
bool buffer_fits(const HostType& given, ScalarType device, std::size_t width) {
  const ScalarType host = scalar_type_of(given);
  if (host == device) return true;
  // Bytes can hold anything, and kernels move anything as unsigned words.
  if (size_of(host) == 1 || size_of(device) == 1) return true;
  if (!is_float(device) && !is_signed_integer(device)) return true;

  const bool same_size = size_of(host) == size_of(device);
  if (is_signed_integer(device)) {
    // An atomic maximum of floats reads them as integers, and a long may be read as an int2.
    const bool same_element_size = given.bytes == size_of(device) * width;
    return same_size || (!is_float(host) && same_element_size);
  }
  // The kernel reads floats, whose bits the host may hold in integers.
  if (is_float(host) || !same_size) return false;
  return device == ScalarType::half || !is_signed_integer(host);
}

bool argument_fits(const DeclaredArgument& declared, const HostType& given) {
  // Nothing can be checked for an undescribed argument, an image or a sampler.
  if (declared.name.empty() || declared.is_object()) return true;
  const HostType::Role expected = expected_role(declared);
  if (given.role != expected)
    return expected == HostType::Role::buffer && may_stand_for_buffer(given);
  // A struct on either side may hold anything.
  if (!declared.scalar || given.number == HostType::Number::none) return true;
  if (expected == HostType::Role::buffer)
    return buffer_fits(given, *declared.scalar, declared.width);
  return value_fits(given, *declared.scalar, declared.width);
}

}  // namespace

ScalarType scalar_type_of(const HostType& type) {
  if (type.number == HostType::Number::floating)
    return type.number_bytes == 4 ? ScalarType::float32 : ScalarType::float64;
  return static_cast<ScalarType>(std::countr_zero(type.number_bytes) +
                                 (type.number == HostType::Number::signed_integer ? 0 : 4));
}

std::string DeclaredArgument::text() const {
  constexpr std::array spaces{"", "global ", "constant ", "local "};
  const bool pointer = space != AddressSpace::value && !is_object();
  std::string text = type_name;
  if (pointer)
    text = fmt::format("{}{}{}*", spaces.at(static_cast<std::size_t>(space)),
                       is_const && space == AddressSpace::global ? "const " : "", type_name);
  if (scalar && vector_name(*scalar, width) != type_name)
    text += fmt::format(" ({})", vector_name(*scalar, width));
  return text;
}

bool DeclaredArgument::is_image() const {
  return type_name.starts_with("image") && type_name.ends_with("_t") && type_name.size() > 7 &&
         type_name[6] == 'd';
}

Signatures signatures_of(const Program& program, std::string_view source,
                         const std::string& flags) {
  ProgramKernels found = kernels_of(program);
  std::set<std::string> unknown;
  for (const auto& [kernel, signature] : found.signatures) {
    for (const DeclaredArgument& argument : signature) {
      if (may_be_alias(argument) && !found.probes.contains(argument.type_name))
        unknown.insert(argument.type_name);
    }
  }
  try {
    const BuildOptions options{.flags = flags, .cache_directory = {}, .check_arguments = false};
    if (!unknown.empty())
      found.probes.merge(
          kernels_of({program.context(), std::string(source) + alias_probes(unknown), options})
              .probes);
  } catch (const OpenClError&) {
    // A compiler that is not Clang's may refuse the probes, and the types stay unknown.
  }
  for (auto& [kernel, signature] : found.signatures) {
    for (DeclaredArgument& argument : signature) {
      const auto probe = found.probes.find(argument.type_name);
      // The sizes count from 1, and a first size of 1 means that no type matched.
      if (probe == found.probes.end() || probe->second[0] < 2) continue;
      argument.scalar = all_scalar_types.at(probe->second[0] - 2);
      argument.width = vector_widths.at(probe->second[1] - 1);
    }
  }
  return found.signatures;
}

std::set<std::string> aliases_in(const Signature& signature) {
  std::set<std::string> aliases;
  for (const DeclaredArgument& argument : signature) {
    if (may_be_alias(argument) ||
        (argument.scalar && vector_name(*argument.scalar, argument.width) != argument.type_name))
      aliases.insert(argument.type_name);
  }
  return aliases;
}

// OpenCL C cannot name a typedef's type, but a required work-group size is a constant expression
// that the host can ask for. Its first number gives the scalar, and its second the width.
std::string alias_probes(const std::set<std::string>& aliases) {
  std::string text;
  for (const std::string& alias : aliases) {
    std::string scalars;
    std::string widths;
    for (std::size_t kind = 0; kind < all_scalar_types.size(); ++kind) {
      const ScalarType scalar = all_scalar_types.at(kind);
      const char* guard = scalar == ScalarType::half ? "defined cl_khr_fp16" : "1";
      if (scalar == ScalarType::float64) guard = "defined cl_khr_fp64";
      for (std::size_t step = 0; step < vector_widths.size(); ++step) {
        const std::string is_this_type = fmt::format("__builtin_types_compatible_p({}, {})", alias,
                                                     vector_name(scalar, vector_widths.at(step)));
        const char* condition = scalar == ScalarType::half && step == 0 ? "1" : guard;
        scalars += fmt::format("#if {}\n+ {} * {}\n#endif\n", condition, kind + 1, is_this_type);
        widths += fmt::format("#if {}\n+ {} * {}\n#endif\n", condition, step, is_this_type);
      }
    }
    text += fmt::format(
        "kernel __attribute__((reqd_work_group_size(1\n{}, 1\n{}, 1))) void {}{}(global int* "
        "unused) {{}}\n",
        scalars, widths, probe_prefix, alias);
  }
  if (text.empty()) return text;
  return "\n#ifdef cl_khr_fp16\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#endif\n" + text;
}

std::string text_of(const Signatures& signatures) {
  std::string text;
  for (const auto& [kernel, signature] : signatures) {
    for (const DeclaredArgument& argument : signature) {
      if (argument.name.empty()) break;
      text += fmt::format("{} {} {} {:d} {} {} {};", kernel, argument.name,
                          static_cast<int>(argument.space), argument.is_const,
                          argument.scalar ? name_of(*argument.scalar) : "-", argument.width,
                          printable(argument.type_name));
    }
  }
  return text;
}

Signatures parse_signatures(std::string_view text) {
  Signatures signatures;
  for (const std::string& record : split(text, ";")) {
    std::istringstream fields(record);
    std::string kernel;
    std::string scalar;
    int space = 0;
    DeclaredArgument argument;
    fields >> kernel >> argument.name >> space >> argument.is_const >> scalar >> argument.width >>
        std::ws;
    std::getline(fields, argument.type_name);
    argument.space = static_cast<AddressSpace>(space);
    argument.scalar = scalar_type_named(scalar);
    signatures[kernel].push_back(argument);
  }
  return signatures;
}

std::string mismatch(const DeclaredArgument& declared, const HostType& given) {
  if (argument_fits(declared, given)) return "";
  return fmt::format("its argument {} is {}, but was given {}", declared.name, declared.text(),
                     describe_host_type(given));
}

}  // namespace clproof
