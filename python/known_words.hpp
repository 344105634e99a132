#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <unordered_map>

namespace clproof::options {

/// Remembers the sign of each word in a column, so that Python is asked only once for each.
/// A short word takes no branch that depends on which word it is: calls and puts come in any order.
class KnownWords {
 public:
  static constexpr std::size_t short_bytes = 16;

  /// `readable` bytes from the word's start may be read, which may be more than its own.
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

}  // namespace clproof::options
