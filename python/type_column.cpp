#include "pricing.hpp"

#include <nanobind/ndarray.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace nb = nanobind;

namespace clproof::options {
namespace {

using Signs = nb::ndarray<std::int8_t, nb::c_contig, nb::device::cpu>;

// Remembers the sign of each word in a column, so that Python is asked only once for each.
// A short word takes no branch that depends on which word it is: calls and puts come in any order.
class KnownWords {
 public:
  static constexpr std::size_t short_bytes = 16;

  // `readable` bytes from the word's start may be read, which may be more than its own.
  template <class Ask>
  std::int8_t sign(std::string_view word, std::size_t readable, const Ask& ask) {
    if (word.size() > short_bytes) return long_sign(word, ask);
    Key key{};
    if (readable >= short_bytes) {
      Key mask{};
      std::memcpy(key.data(), word.data(), short_bytes);
      std::memcpy(mask.data(), &masks[short_bytes - word.size()], short_bytes);
      key = {key[0] & mask[0], key[1] & mask[1]};
    } else {
      word.copy(reinterpret_cast<char*>(key.data()), word.size());
    }
    Slot& slot = slots_[(key[0] * 0x9e3779b97f4a7c15 + key[1] * 0xc2b2ae3d27d4eb4f) >> 54U];
    if (((slot.key[0] ^ key[0]) | (slot.key[1] ^ key[1]) | (slot.size ^ word.size())) != 0)
      slot = {key, word.size(), long_sign(word, ask)};
    return slot.sign;
  }

 private:
  using Key = std::array<std::uint64_t, 2>;
  struct Slot {
    Key key{};
    std::size_t size = SIZE_MAX;
    std::int8_t sign = 0;
  };
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;  // NOLINT(readability-identifier-naming): the library's name
  };
  static constexpr auto masks = [] {
    std::array<std::uint8_t, 2 * short_bytes> bytes{};
    for (std::size_t at = 0; at < short_bytes; ++at) bytes.at(at) = 0xff;
    return bytes;
  }();
  // A column that was passed by mistake may have another word in every row.
  static constexpr std::size_t max_words = 4096;

  template <class Ask>
  [[gnu::noinline]] std::int8_t long_sign(std::string_view word, const Ask& ask) {
    if (const auto known = words_.find(word); known != words_.end()) return known->second;
    if (words_.size() == max_words) words_.clear();
    return words_.emplace(word, ask()).first->second;
  }

  std::array<Slot, 1024> slots_{};
  std::unordered_map<std::string, std::int8_t, Hash, std::equal_to<>> words_;
};

// NumPy's strings of a fixed size, or its StringDType. Items of one array whose bytes are equal
// hold the same word, however it is encoded.
void item_signs(std::uintptr_t address, std::size_t item_bytes, const Signs& signs,
                const nb::callable& sign_at) {
  const auto* item = reinterpret_cast<const char*>(address);  // NOLINT(performance-no-int-to-ptr)
  const std::span out(signs.data(), signs.size());
  KnownWords known;
  for (std::size_t row = 0; row < out.size(); ++row, item += item_bytes) {
    // Wide items are padded with zeros, which say nothing.
    std::uint8_t padding = 0;
    for (std::size_t at = KnownWords::short_bytes; at < item_bytes; ++at) padding |= item[at];
    const std::size_t bytes =
        padding == 0 ? std::min(item_bytes, KnownWords::short_bytes) : item_bytes;
    out[row] = known.sign({item, bytes}, item_bytes * (out.size() - row),
                          [&sign_at, row] { return nb::cast<std::int8_t>(sign_at(row)); });
  }
}

template <class ObjectAt>
void read_objects(const ObjectAt& object_at, const Signs& signs, const nb::callable& sign_of) {
  const std::span out(signs.data(), signs.size());
  KnownWords texts;
  KnownWords numbers;
  KnownWords others;
  for (std::size_t row = 0; row < out.size(); ++row) {
    PyObject* object = object_at(row);
    const auto ask = [&sign_of, object] {
      return nb::cast<std::int8_t>(sign_of(nb::handle(object)));
    };
    if (PyUnicode_CheckExact(object) && PyUnicode_IS_ASCII(object)) {
      out[row] = texts.sign({static_cast<const char*>(PyUnicode_DATA(object)),
                             static_cast<std::size_t>(PyUnicode_GET_LENGTH(object))},
                            0, ask);
    } else if (PyFloat_CheckExact(object)) {
      const double number = PyFloat_AS_DOUBLE(object);
      out[row] = numbers.sign({reinterpret_cast<const char*>(&number), sizeof number}, 0, ask);
    } else {
      out[row] = others.sign({reinterpret_cast<const char*>(&object), sizeof(void*)}, 0, ask);
    }
  }
}

// `address` is that of an array's pointers to its objects.
void object_signs(std::uintptr_t address, const Signs& signs, const nb::callable& sign_of) {
  const auto* objects =
      reinterpret_cast<PyObject* const*>(address);  // NOLINT(performance-no-int-to-ptr)
  read_objects([objects](std::size_t row) { return objects[row]; }, signs, sign_of);
}

// Each index is checked, because another thread may shorten the list while `sign_of` runs.
void list_signs(const nb::list& list, const Signs& signs, const nb::callable& sign_of) {
  const auto object_at = [&list](std::size_t row) {
    PyObject* object = PyList_GetItem(list.ptr(), static_cast<Py_ssize_t>(row));
    if (object == nullptr) throw nb::python_error();
    return object;
  };
  read_objects(object_at, signs, sign_of);
}

// The structures of Arrow's C data and stream interfaces, which are a stable ABI with no library.

struct ArrowSchema {
  const char* format;
  const char* name;
  const char* metadata;
  std::int64_t flags;
  std::int64_t n_children;
  ArrowSchema** children;
  ArrowSchema* dictionary;
  void (*release)(ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  std::int64_t length;
  std::int64_t null_count;
  std::int64_t offset;
  std::int64_t n_buffers;
  std::int64_t n_children;
  const void** buffers;
  ArrowArray** children;
  ArrowArray* dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};

struct ArrowStream {
  int (*get_schema)(ArrowStream*, ArrowSchema*);
  int (*get_next)(ArrowStream*, ArrowArray*);
  const char* (*get_last_error)(ArrowStream*);
  void (*release)(ArrowStream*);
  void* private_data;
};

// A schema or an array that a stream fills in, and that its reader must release.
template <class Structure>
struct Owned : Structure {
  Owned() : Structure{} {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() {
    if (this->release != nullptr) this->release(this);
  }
};

class ArrowReader {
 public:
  explicit ArrowReader(nb::callable sign_of) : sign_of_(std::move(sign_of)) {}

  // Returns false if the array holds anything but text.
  bool read(const ArrowSchema& schema, const ArrowArray& array, std::span<std::int8_t> out) {
    const std::string_view format = schema.format;
    if (schema.dictionary != nullptr) {
      std::vector<std::int8_t> signs(array.dictionary->length);
      if (!read(*schema.dictionary, *array.dictionary, signs)) return false;
      // Indices are not negative, so their types' signs do not matter.
      if (format == "c" || format == "C") read_indices<std::uint8_t>(array, signs, out);
      if (format == "s" || format == "S") read_indices<std::uint16_t>(array, signs, out);
      if (format == "i" || format == "I") read_indices<std::uint32_t>(array, signs, out);
      if (format == "l" || format == "L") read_indices<std::uint64_t>(array, signs, out);
    } else if (format == "u") {
      read_strings<std::int32_t>(array, out);
    } else if (format == "U") {
      read_strings<std::int64_t>(array, out);
    } else if (format == "vu") {
      read_views(array, out);
    } else {
      return false;
    }
    for (std::size_t row = 0; array.null_count != 0 && row < out.size(); ++row)
      out[row] = is_valid(array, row) ? out[row] : std::int8_t{0};
    return true;
  }

 private:
  static bool is_valid(const ArrowArray& array, std::size_t row) {
    const auto* bits = static_cast<const std::uint8_t*>(array.buffers[0]);
    const std::size_t at = array.offset + row;
    return bits == nullptr || (bits[at / 8] >> at % 8 & 1U) != 0;
  }

  std::int8_t sign(std::string_view word, std::size_t readable) {
    return known_.sign(word, readable, [this, word] {
      return nb::cast<std::int8_t>(sign_of_(nb::bytes(word.data(), word.size())));
    });
  }

  // A null row's index may be anything.
  template <class Index>
  static void read_indices(const ArrowArray& array, std::span<const std::int8_t> signs,
                           std::span<std::int8_t> out) {
    const Index* indices = static_cast<const Index*>(array.buffers[1]) + array.offset;
    for (std::size_t row = 0; row < out.size(); ++row)
      out[row] = indices[row] < signs.size() ? signs[indices[row]] : std::int8_t{0};
  }

  template <class Offset>
  void read_strings(const ArrowArray& array, std::span<std::int8_t> out) {
    const Offset* starts = static_cast<const Offset*>(array.buffers[1]) + array.offset;
    const auto* text = static_cast<const char*>(array.buffers[2]);
    for (std::size_t row = 0; row < out.size(); ++row) {
      out[row] =
          sign({text + starts[row], text + starts[row + 1]}, starts[out.size()] - starts[row]);
    }
  }

  void read_views(const ArrowArray& array, std::span<std::int8_t> out) {
    // A word of up to 12 bytes takes the place of all that follows its size.
    struct View {
      std::uint32_t size, prefix, buffer, offset;
    };
    constexpr std::size_t max_inline_bytes = 12;
    const View* views = static_cast<const View*>(array.buffers[1]) + array.offset;
    for (std::size_t row = 0; row < out.size(); ++row) {
      const View& view = views[row];
      if (view.size <= max_inline_bytes) {
        out[row] = sign({reinterpret_cast<const char*>(&view) + sizeof view.size, view.size},
                        (out.size() - row) * sizeof view - sizeof view.size);
      } else if (is_valid(array, row)) {
        const auto* text = static_cast<const char*>(array.buffers[2 + view.buffer]);
        out[row] = sign({text + view.offset, view.size}, view.size);
      }
    }
  }

  nb::callable sign_of_;
  KnownWords known_;
};

template <class Structure>
Structure& in_capsule(const nb::capsule& capsule, const char* name) {
  return *static_cast<Structure*>(capsule.data(name));
}

std::span<std::int8_t> take_rows(std::span<std::int8_t>& rest, const ArrowArray& array) {
  if (array.length > std::ssize(rest)) throw std::length_error("a column is longer than it says");
  return std::exchange(rest, rest.subspan(array.length)).first(array.length);
}

bool array_signs(const nb::capsule& schema, const nb::capsule& array, const Signs& signs,
                 const nb::callable& sign_of) {
  std::span rest(signs.data(), signs.size());
  const auto& rows = in_capsule<ArrowArray>(array, "arrow_array");
  return ArrowReader(sign_of).read(in_capsule<ArrowSchema>(schema, "arrow_schema"), rows,
                                   take_rows(rest, rows));
}

bool stream_signs(const nb::capsule& capsule, const Signs& signs, const nb::callable& sign_of) {
  auto& stream = in_capsule<ArrowStream>(capsule, "arrow_array_stream");
  const auto require = [&](int error) {
    if (error == 0) return;
    const char* cause = stream.get_last_error(&stream);
    throw std::runtime_error(cause != nullptr ? cause : "an Arrow column cannot be read");
  };
  Owned<ArrowSchema> schema;
  require(stream.get_schema(&stream, &schema));
  ArrowReader reader(sign_of);
  for (std::span rest(signs.data(), signs.size());;) {
    Owned<ArrowArray> array;
    require(stream.get_next(&stream, &array));
    if (array.release == nullptr) return true;
    if (!reader.read(schema, array, take_rows(rest, array))) return false;
  }
}

}  // namespace

void define_type_columns(nb::module_& module) {
  const auto signs = nb::arg().noconvert();
  module.def("item_signs", item_signs, nb::arg(), nb::arg(), signs, nb::arg());
  module.def("object_signs", object_signs, nb::arg(), signs, nb::arg());
  module.def("list_signs", list_signs, nb::arg(), signs, nb::arg());
  module.def("array_signs", array_signs, nb::arg(), nb::arg(), signs, nb::arg());
  module.def("stream_signs", stream_signs, nb::arg(), signs, nb::arg());
}

}  // namespace clproof::options
