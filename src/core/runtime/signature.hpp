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

/// Without it, a driver need not describe a kernel's arguments.
inline constexpr std::string_view argument_info_option = "-cl-kernel-arg-info";

enum class AddressSpace { value, global, constant, local };

/// An argument as its kernel declares it.
struct DeclaredArgument {
  /// Such as "global const float4*", or "real (float)" for a typedef.
  std::string text() const;
  /// An image, a sampler or the like.
  bool is_object() const;

  /// Empty if the driver does not say.
  std::string name;
  /// Of the value, or of what is pointed to.
  std::string type_name;
  AddressSpace space = AddressSpace::value;
  bool is_const = false;
  /// Nothing for a struct or void.
  std::optional<ScalarType> scalar;
  std::size_t width = 1;
};

using Signature = std::vector<DeclaredArgument>;
/// By kernel.
struct Signatures : std::map<std::string, Signature> {};

/// Of a program that was built from `source` with `flags` and `argument_info_option`. A typedef
/// costs another build, unless the source ends in its probe.
Signatures signatures_of(const Program& program, std::string_view source, const std::string& flags);

/// The typedefs among the arguments' types.
std::set<std::string> aliases_in(const Signature& signature);
/// Empty kernels whose attributes tell what each typedef stands for.
std::string alias_probes(const std::set<std::string>& aliases);

/// On one line, to be kept with a program's binary, since drivers may not describe that.
std::string text_of(const Signatures& signatures);
Signatures parse_signatures(std::string_view text);

/// Of a host type that is a number or a vector of them.
ScalarType scalar_type_of(const HostType& type);

/// What is wrong with giving that to the argument, or nothing.
std::string mismatch(const DeclaredArgument& declared, const HostType& given);

}  // namespace clproof
