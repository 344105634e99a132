#pragma once

#include "base/output_file.hpp"

#include <cstdint>
#include <span>

namespace clproof {

/// Starts a NumPy file of little-endian 32-bit unsigned integers.
void write_npy_header(const ByteSink& sink, std::uint64_t rows, std::uint64_t columns);
void write_npy_values(const ByteSink& sink, std::span<const std::uint32_t> values);

}  // namespace clproof
