#pragma once

#include <clproof/kernel.hpp>
#include <clproof/program.hpp>
#include "core/base/scalar_type.hpp"

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace clproof {

/// Without this option, a driver need not describe a kernel's arguments.
inline constexpr std::string_view argument_info_option = "-cl-kernel-arg-info";

enum class AddressSpace { value, global, constant, local };

/// An argument as its kernel declares it.
struct DeclaredArgument {
  /// The type, such as "global const float4*", or "real (float)" for a typedef.
  std::string text() const;
  bool is_image() const;
  bool is_sampler() const { return type_name == "sampler_t"; }
  bool is_object() const { return is_image() || is_sampler() || type_name == "queue_t"; }

  /// The name is empty if the driver does not describe arguments.
  std::string name;
  /// The type of the value, or of what is pointed to.
  std::string type_name;
  AddressSpace space = AddressSpace::value;
  bool is_const = false;
  /// The type of one component. A struct or void has none.
  std::optional<ScalarType> scalar;
  std::size_t width = 1;
};

using Signature = std::vector<DeclaredArgument>;
/// Each kernel's signature, by the kernel's name.
struct Signatures : std::map<std::string, Signature> {};

/// The signatures of a program that was built from `source` with `flags` and
/// `argument_info_option`. A typedef costs another build, unless the source ends in its probe.
Signatures signatures_of(const Program& program, std::string_view source, const std::string& flags);

/// The typedefs among the arguments' types.
std::set<std::string> aliases_in(const Signature& signature);
/// Empty kernels whose attributes tell what each typedef stands for.
std::string alias_probes(const std::set<std::string>& aliases);

/// The signatures on one line, to store with a binary, whose arguments drivers may not describe.
std::string text_of(const Signatures& signatures);
Signatures parse_signatures(std::string_view text);

/// The component type of a host type that is a number or a vector.
ScalarType scalar_type_of(const HostType& type);

/// Why the argument cannot take the given type. It is empty if it can.
std::string mismatch(const DeclaredArgument& declared, const HostType& given);

}  // namespace clproof
