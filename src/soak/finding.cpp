#include "soak/finding.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <vector>

namespace clproof::soak {
namespace {

std::string location_text(const Finding& finding) {
  if (finding.address) return fmt::format("address {:#x}", *finding.address);
  return fmt::format("work-item {}{}", finding.work_item.value_or(0),
                     finding.lane ? fmt::format(", lane {}", *finding.lane) : "");
}

std::string bits_text(std::uint64_t bits) {
  constexpr int max_listed = 4;
  if (std::popcount(bits) > max_listed) return fmt::format("{} bits", std::popcount(bits));
  std::vector<int> set;
  for (; bits != 0; bits &= bits - 1) set.push_back(std::countr_zero(bits));
  return fmt::format("bit{} {}", set.size() == 1 ? "" : "s", fmt::join(set, ", "));
}

std::string cause_text(const Finding& finding) {
  const std::string location = location_text(finding);
  const std::string bits = bits_text(finding.expected ^ finding.actual);
  switch (finding.kind) {
    case Finding::Kind::wrong_bits:
      return fmt::format("{} wrong at {}", bits, location);
    case Finding::Kind::stuck_bits:
      return fmt::format("{} stuck at {}", bits, location);
    case Finding::Kind::aliased_addresses:
      return fmt::format("{} aliases address {:#x}", location, finding.other_address.value_or(0));
    case Finding::Kind::lost_work:
      return "a launch was lost, or part of one, from " + location;
    case Finding::Kind::blind_comparison:
      break;
  }
  return "the device's comparison misjudged the error that was planted at " + location;
}

}  // namespace

bool Finding::has_same_location(const Finding& other) const {
  if ((kind == Kind::lost_work) != (other.kind == Kind::lost_work)) return false;
  // The planted error moves, and either of two aliases may be written last.
  if (kind == Kind::blind_comparison) return other.kind == kind;
  if (other_address && other_address == other.address) return true;
  return address == other.address && work_item == other.work_item && lane == other.lane;
}

std::string_view name_of(Finding::Kind kind) {
  constexpr std::array names{"wrong_bits", "stuck_bits", "aliased_addresses", "lost_work",
                             "blind_comparison"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string word_text(const Finding& finding, std::uint64_t word) {
  return fmt::format("0x{:0{}x}", word, finding.address ? 16 : 8);
}

std::string describe(const Finding& finding) {
  std::string text = cause_text(finding);
  if (finding.expected != finding.actual && finding.kind != Finding::Kind::lost_work) {
    text += fmt::format(": expected {}, actual {}", word_text(finding, finding.expected),
                        word_text(finding, finding.actual));
  }
  if (finding.wrong_words > 0)
    text += fmt::format("; {} of {} words wrong", finding.wrong_words, finding.words);
  if (finding.repeats + finding.repeats_elsewhere == 0) {
    text += fmt::format("; it did not repeat in {} retries", Finding::retries);
  } else {
    text +=
        fmt::format("; it repeated there in {} of {} retries", finding.repeats, Finding::retries);
  }
  if (finding.repeats_elsewhere > 0)
    text += fmt::format(", and elsewhere in {}", finding.repeats_elsewhere);
  if (finding.wrong_passes > 1) text += fmt::format("; seen in {} passes", finding.wrong_passes);
  return text;
}

}  // namespace clproof::soak
