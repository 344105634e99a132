#pragma once

#include "checks/half/inputs.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace clproof::half {

/// The work-group size of a case's launches, if its kernel allows it.
std::size_t group_size_for(const Case& test, const DeviceInfo& device);

/// One launch of a case: its arguments, and where everything is in its buffers.
class Launch {
 public:
  /// All of a case's launches. Together they bring each input to each lane.
  static std::vector<Launch> all(const Case& test, const Stream& stream, const DeviceInfo& device);

  /// The whole of the input buffer; of the output as it should end; and of the output beforehand.
  void fill(std::vector<std::byte>& input, std::vector<std::byte>& expected,
            std::vector<std::byte>& prefill) const;

  /// The first output element that is wrong.
  std::optional<std::size_t> first_wrong(const std::vector<std::byte>& expected,
                                         const std::vector<std::byte>& actual,
                                         const Allowances& allowances) const;
  std::string describe(std::size_t element, const std::vector<std::byte>& expected,
                       const std::vector<std::byte>& actual) const;

  /// The work-item nearest to an output element, and where a work-item's input starts.
  std::size_t item_near(std::size_t element) const;
  std::size_t input_index(std::size_t item) const;

  std::uint32_t items = 0;
  std::uint32_t shift = 0;
  std::uint32_t stride = 1;
  std::uint32_t repeats = 1;

 private:
  struct Place {
    std::size_t item;
    std::size_t lane;
  };

  Launch(const Case& test, const Stream& stream) : test_(test), stream_(&stream) {}
  std::size_t output_pitch() const { return test_.store ? test_.pitch() : test_.width; }
  std::size_t first_output() const;
  /// Nothing for a guard or a gap.
  std::optional<Place> place_of(std::size_t element) const;
  std::uint64_t input_bits(const Place& place) const;

  Case test_;
  const Stream* stream_;
  /// Where in the stream the first work-item's vector starts.
  std::size_t start_ = 0;
};

std::uint64_t bits_at(const std::vector<std::byte>& bytes, std::size_t index, Element element);

}  // namespace clproof::half
