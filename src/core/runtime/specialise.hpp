#pragma once

#include <clproof/device.hpp>

#include <fmt/core.h>

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>

namespace clproof {

/// A macro for a kernel.
struct Definition {
  template <class Number>
  Definition(std::string_view name, Number value)
      : line(fmt::format("#define {} {}\n", name, +value)) {}
  Definition(std::string_view name, float value)
      : line(fmt::format("#define {} {:a}f\n", name, value)) {}

  std::string line;
};

/// Pragmas for the start of any source: no contraction, and perhaps double precision.
std::string preamble(bool double_precision);

/// A workload's source: the preamble, `definitions` as macros, vectors.cl, then `files`. The macros
/// are in the text, not the options, so that a saved program's identity covers them.
std::string specialise(bool double_precision, std::initializer_list<Definition> definitions,
                       std::initializer_list<std::string_view> files);

/// The lanes that fill one of the device's registers, as a legal vector width. GPUs get 1, because
/// their work-items already are the lanes.
std::size_t register_lanes(const DeviceInfo& device, bool double_precision);

/// The lanes of two registers, which give a CPU two independent chains; or 1 if it has no vectors.
std::size_t paired_lanes(const DeviceInfo& device, bool double_precision);

}  // namespace clproof
