#include "io/npy.hpp"

#include "base/integers.hpp"

#include <fmt/core.h>

#include <bit>

namespace clproof {

static_assert(std::endian::native == std::endian::little);

void write_npy_header(const ByteSink& sink, std::uint64_t rows, std::uint64_t columns) {
  // Format 1.0: a signature, the text's length, then text padded to a multiple of 64 bytes.
  std::string header("\x93NUMPY\x01\x00..", 10);
  header +=
      fmt::format("{{'descr': '<u4', 'fortran_order': False, 'shape': ({}, {}), }}", rows, columns);
  header.resize(round_up(header.size() + 1, 64), ' ');
  header.back() = '\n';
  header[8] = static_cast<char>(header.size() - 10);
  header[9] = 0;
  sink(header);
}

void write_npy_values(const ByteSink& sink, std::span<const std::uint32_t> values) {
  sink({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
}

}  // namespace clproof
