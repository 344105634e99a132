#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace clproof::soak {

/// What was wrong in a pass of a load. With many wrong words, it describes the first.
struct Finding {
  /// docs/soak/soak.md defines each.
  enum class Kind { wrong_bits, stuck_bits, aliased_addresses, lost_work, blind_comparison };
  /// How often a wrong pass is run again.
  static constexpr std::uint32_t retries = 3;

  bool has_same_location(const Finding& other) const;

  Kind kind = Kind::wrong_bits;
  /// The location in the memory load: bytes from the start of what it covers.
  std::optional<std::uint64_t> address;
  /// The address whose value it held, if the two are aliases.
  std::optional<std::uint64_t> other_address;
  /// The location in the other loads. There is a lane only where work-items hold vectors.
  std::optional<std::uint64_t> work_item;
  std::optional<std::uint64_t> lane;
  /// These are equal if no word is known to be wrong, as when a comparison did not run.
  std::uint64_t expected = 0;
  std::uint64_t actual = 0;
  std::uint64_t wrong_words = 0;
  std::uint64_t words = 0;

  /// The first pass that was wrong here, counting from 1.
  std::uint64_t pass = 0;
  /// Numbers of retries that were wrong at this location, and at another.
  std::uint32_t repeats = 0;
  std::uint32_t repeats_elsewhere = 0;
  /// Number of passes that have been wrong at this location.
  std::uint64_t wrong_passes = 1;
};

std::string_view name_of(Finding::Kind kind);

/// One of the finding's words, in hexadecimal.
std::string word_text(const Finding& finding, std::uint64_t word);
/// The whole finding, on one line.
std::string describe(const Finding& finding);

}  // namespace clproof::soak
