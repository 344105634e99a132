#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace clproof {

/// What was wrong in a pass of a load. With many wrong words, it describes the first.
struct Finding {
  /// docs/soak/soak.md defines each.
  enum class Kind { wrong_bits, stuck_bits, aliased_addresses, lost_work, blind_comparison };
  /// How often a wrong pass is run again.
  static constexpr std::uint32_t retries = 3;

  bool is_at_place_of(const Finding& other) const;

  Kind kind = Kind::wrong_bits;
  /// For memory: bytes from the start of what the load covers.
  std::optional<std::uint64_t> address;
  /// For an alias: the address whose value it held.
  std::optional<std::uint64_t> other_address;
  std::optional<std::uint64_t> work_item;
  /// Only where work-items hold vectors.
  std::optional<std::uint64_t> lane;
  /// Equal if no word is known to be wrong, as when a comparison did not run.
  std::uint64_t expected = 0;
  std::uint64_t actual = 0;
  std::uint64_t wrong_words = 0;
  std::uint64_t words = 0;

  /// From 1.
  std::uint64_t pass = 0;
  /// The retries that were wrong at this place, and at another.
  std::uint32_t repeats = 0;
  std::uint32_t repeats_elsewhere = 0;
  /// The passes that have been wrong at this place.
  std::uint64_t times = 1;
};

std::string_view name_of(Finding::Kind kind);

/// One of its words, in hexadecimal.
std::string word_text(const Finding& finding, std::uint64_t word);
/// All of it, on one line.
std::string describe(const Finding& finding);

}  // namespace clproof
