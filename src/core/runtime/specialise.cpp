#include "core/runtime/specialise.hpp"

#include "core/runtime/quirks.hpp"
#include "vectors.cl.hpp"

#include <algorithm>
#include <bit>

namespace clproof {

std::string preamble(bool double_precision) {
  return std::string(quirks::quiet_warnings) + "#pragma OPENCL FP_CONTRACT OFF\n" +
         std::string(double_precision ? quirks::enable_either_fp64 : "");
}

std::string specialise(bool double_precision, std::initializer_list<Definition> definitions,
                       std::initializer_list<std::string_view> files) {
  std::string source = preamble(double_precision) + Definition("DOUBLE", double_precision).line;
  for (const Definition& definition : definitions) source += definition.line;
  source += vectors_cl;
  for (const std::string_view file : files) source += file;
  return source;
}

std::size_t register_lanes(const DeviceInfo& device, bool double_precision) {
  if (device.type != DeviceType::cpu) return 1;
  const std::size_t native =
      double_precision ? device.native_double_width : device.native_float_width;
  return std::bit_floor(std::clamp<std::size_t>(native, 1, 16));
}

std::size_t paired_lanes(const DeviceInfo& device, bool double_precision) {
  const std::size_t lanes = register_lanes(device, double_precision);
  return lanes == 1 ? 1 : std::min<std::size_t>(2 * lanes, 16);
}

}  // namespace clproof
