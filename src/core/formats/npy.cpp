#include "core/formats/npy.hpp"

#include <clproof/error.hpp>
#include "core/base/input_file.hpp"
#include "core/base/integers.hpp"
#include "core/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

// A file is a signature, two bytes of version, the header's length, and the header: a Python
// dictionary, padded to a multiple of 64 bytes. The values follow.

namespace clproof {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view npy_signature = "\x93NUMPY";
constexpr std::uint64_t max_npy_bytes = std::uint64_t{4} << 30U;
constexpr std::size_t max_header_bytes = 1 << 16;

char kind_of(ScalarType type) {
  if (is_float(type)) return 'f';
  return is_signed_integer(type) ? 'i' : 'u';
}

// Fortran's order has the first index changing fastest, and C's the last.
std::vector<std::byte> in_c_order(const NpyArray& array, std::size_t item_bytes) {
  std::vector<std::byte> ordered(array.bytes.size());
  for (std::size_t from = 0; from < ordered.size() / item_bytes; ++from) {
    std::size_t to = 0;
    std::size_t rest = from;
    for (const std::uint64_t length : array.shape) {
      to = to * length + rest % length;
      rest /= length;
    }
    std::memcpy(&ordered[to * item_bytes], &array.bytes[from * item_bytes], item_bytes);
  }
  return ordered;
}

void swap_bytes(std::span<std::byte> numbers, std::size_t number_bytes) {
  for (std::size_t at = 0; at < numbers.size(); at += number_bytes)
    std::reverse(&numbers[at], &numbers[at] + number_bytes);
}

class NpyReader {
 public:
  NpyReader(const std::filesystem::path& path, const std::string& name)
      : file_(path), name_(name.empty() ? file_.name() : name) {}

  NpyArray read() {
    const std::optional<std::uint64_t> file_bytes = file_.size();
    if (!file_bytes) refuse("is not an ordinary file, which an array must be");
    const std::uint64_t data_bytes = *file_bytes - read_header();
    if (data_bytes > max_npy_bytes) refuse("is over the limit of 4 GiB");
    NpyArray array;
    const std::uint64_t items = read_shape(array);
    if (items == 0) return array;
    const bool records = after("'descr':").starts_with('[');
    if (records) require_plain_records();
    const std::string description = records ? "" : between("'descr':", '\'', '\'');
    const std::size_t item_bytes = records ? data_bytes / items : read_type(description, array);
    if (item_bytes == 0 || items * item_bytes != data_bytes) {
      refuse(fmt::format("has {} of data, which does not suit its shape; it may be cut short",
                         count_of(data_bytes, "byte")));
    }
    array.bytes.resize(data_bytes);
    if (file_.read({reinterpret_cast<char*>(array.bytes.data()), data_bytes}) != data_bytes)
      refuse("changed while it was read");
    if (array.type && description.starts_with('>')) swap_bytes(array.bytes, size_of(*array.type));
    if (after("'fortran_order':").starts_with("True")) array.bytes = in_c_order(array, item_bytes);
    return array;
  }

 private:
  [[noreturn]] void refuse(const std::string& problem) const {
    throw InputError(name_ + ' ' + problem);
  }

  // Sets the shape, and returns the number of items.
  std::uint64_t read_shape(NpyArray& array) const {
    std::uint64_t items = 1;
    for (const std::string& word : split(between("'shape':", '(', ')'), ", L")) {
      const std::optional<std::uint32_t> length = parse_number<std::uint32_t>(word);
      if (!length || (items *= *length) > max_npy_bytes)
        refuse("has a shape that is damaged, or over the limit of 4 GiB");
      array.shape.push_back(*length);
    }
    return items;
  }

  void require_plain_records() const {
    if (header_.find("'>") != std::string::npos || header_.find("'|O") != std::string::npos)
      refuse("holds records with big-endian or Python fields; save plain numbers");
  }

  // Returns the number of bytes that it read.
  std::size_t read_header() {
    const std::string start = file_.read(npy_signature.size() + 2);
    if (start.starts_with("PK"))
      refuse("is an archive, as from numpy.savez; write each array with numpy.save");
    if (start.starts_with("version ")) refuse("is a Git LFS pointer; run 'git lfs pull'");
    if (!start.starts_with(npy_signature) || start.size() < npy_signature.size() + 2)
      refuse("is not a .npy file; write it with numpy.save");
    const char version = start[npy_signature.size()];
    if (version < 1 || version > 3) refuse("is of a later version of the .npy format than 3");
    const std::string field = file_.read(version == 1 ? 2 : 4);
    std::uint32_t length = 0;
    std::memcpy(&length, field.data(), field.size());
    if (length <= max_header_bytes) header_ = file_.read(length);
    if (header_.size() != length) refuse("has a header that is cut short, or over 64 KiB");
    std::replace(header_.begin(), header_.end(), '"', '\'');
    return start.size() + field.size() + length;
  }

  std::string_view after(std::string_view key) const {
    const std::size_t at = header_.find(key);
    if (at == std::string::npos) refuse("has a damaged header");
    return trim(std::string_view(header_).substr(at + key.size()));
  }

  std::string between(std::string_view key, char open, char close) const {
    const std::string_view rest = after(key);
    if (!rest.starts_with(open) || rest.find(close, 1) == std::string_view::npos)
      refuse("has a damaged header");
    return std::string(rest.substr(1, rest.find(close, 1) - 1));
  }

  // Sets the type from a description such as "<f4", and returns the size of an item.
  std::size_t read_type(const std::string& description, NpyArray& array) const {
    for (const ScalarType type : all_scalar_types) {
      const std::size_t size = size_of(type);
      const std::string_view code =
          std::string_view(description).substr(description.empty() ? 0 : 1);
      array.type = type;
      if (code == fmt::format("{}{}", kind_of(type), size) ||
          (code == "b1" && type == ScalarType::uint8))
        return size;
      if (is_float(type) && code == fmt::format("c{}", 2 * size)) return 2 * size;
    }
    refuse(fmt::format("holds the type {}, which OpenCL C does not have; save integers or floats",
                       quote(description)));
  }

  InputFile file_;
  std::string name_;
  std::string header_;
};

}  // namespace

NpyArray read_npy(const std::filesystem::path& path, const std::string& name) {
  return NpyReader(path, name).read();
}

void write_npy_header(const ByteSink& sink, ScalarType type,
                      std::initializer_list<std::uint64_t> shape) {
  std::string header = std::string(npy_signature) + std::string("\x01\x00..", 4);
  const std::size_t start = header.size();
  header +=
      fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({}{}), }}", kind_of(type),
                  size_of(type), fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  header.resize(round_up(header.size() + 1, 64), ' ');
  header.back() = '\n';
  header[start - 2] = static_cast<char>(header.size() - start);
  header[start - 1] = 0;
  sink(header);
}

void write_npy_values(const ByteSink& sink, std::span<const std::byte> values) {
  sink({reinterpret_cast<const char*>(values.data()), values.size()});
}

void write_npy(const std::filesystem::path& path, ScalarType type,
               std::span<const std::byte> values) {
  OutputFile file(path);
  write_npy_header(file.sink(), type, {values.size() / size_of(type)});
  write_npy_values(file.sink(), values);
  file.commit();
}

std::string numpy_name_of(ScalarType type) {
  const char* family = is_signed_integer(type) ? "int" : "uint";
  return fmt::format("{}{}", is_float(type) ? "float" : family, 8 * size_of(type));
}

}  // namespace clproof
