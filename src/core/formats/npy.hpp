#pragma once

#include "core/base/output_file.hpp"
#include "core/base/scalar_type.hpp"

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

// NumPy's .npy files.

namespace clproof {

struct NpyArray {
  /// An array of records has no type. A complex number is two floats, and a bool is a uchar.
  std::optional<ScalarType> type;
  std::vector<std::uint64_t> shape;
  /// The values in C's order, and little-endian, however the file had them.
  std::vector<std::byte> bytes;
};

/// Throws InputError for a file that is damaged, holds no numbers, or is over 4 GiB.
/// Messages call a temporary file by `name`, such as "the array".
NpyArray read_npy(const std::filesystem::path& path, const std::string& name = {});

/// Starts a file, whose values must follow.
void write_npy_header(const ByteSink& sink, ScalarType type,
                      std::initializer_list<std::uint64_t> shape);
void write_npy_values(const ByteSink& sink, std::span<const std::byte> values);
/// Writes a whole file of one dimension.
void write_npy(const std::filesystem::path& path, ScalarType type,
               std::span<const std::byte> values);

/// NumPy's name for the type, such as "float32".
std::string numpy_name_of(ScalarType type);

}  // namespace clproof
