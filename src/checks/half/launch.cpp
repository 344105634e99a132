#include "checks/half/launch.hpp"

#include "base/integers.hpp"
#include "checks/half/source.hpp"
#include "runtime/quirks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace clproof::half {
namespace {

// Small enough that a launch's buffers stay in the host's cache while they are compared.
constexpr std::size_t most_elements = 1U << 17U;
constexpr std::size_t few_elements = 4096;
constexpr std::uint32_t invariant_repeats = 9;

// No load gives this float, which has more bits than a half. For stores, where any half can be
// right, a cell that expects the first pattern starts as the second. None is a NaN or zero.
constexpr std::uint32_t float_sentinel = 0xdeadbeef;
constexpr std::uint16_t half_sentinel = 0x5a5b;
constexpr std::uint16_t other_half_sentinel = 0x2c2d;

template <class T>
void fill_with(std::vector<std::byte>& bytes, std::size_t count, T value) {
  bytes.resize(count * sizeof value);
  std::memcpy(bytes.data(), &value, sizeof value);
  for (std::size_t done = sizeof value; done < bytes.size(); done *= 2) {
    std::memcpy(&bytes[done], bytes.data(), std::min(done, bytes.size() - done));
  }
}

// Copies `count` runs of `size` bytes to places `step` apart.
void spread(std::byte* to, std::size_t step, const std::byte* from, std::size_t size,
            std::size_t count) {
  const auto copy = [&](auto bytes) {
    for (std::size_t index = 0; index < count; ++index) {
      std::memcpy(to + index * step, from + index * bytes, bytes);
    }
  };
  if (step == size) {
    std::memcpy(to, from, size * count);
    return;
  }
  // Calling memcpy for a few bytes would take longer than the kernels do.
  if (size == 2) return copy(std::integral_constant<std::size_t, 2>());
  if (size == 4) return copy(std::integral_constant<std::size_t, 4>());
  if (size == 6) return copy(std::integral_constant<std::size_t, 6>());
  if (size == 8) return copy(std::integral_constant<std::size_t, 8>());
  copy(size);
}

std::string show(std::uint64_t bits, Element element) {
  return fmt::format("{:#0{}x} ({})", bits, 2 + 2 * size_of(element), value_of(bits, element));
}

}  // namespace

std::uint64_t bits_at(const std::vector<std::byte>& bytes, std::size_t index, Element element) {
  const auto read = [&]<class T>(T value) -> std::uint64_t {
    std::memcpy(&value, &bytes[index * sizeof value], sizeof value);
    return value;
  };
  if (element == Element::half) return read(std::uint16_t{});
  return element == Element::float32 ? read(std::uint32_t{}) : read(std::uint64_t{});
}

std::size_t group_size_for(const Case& test, const DeviceInfo& device) {
  if (test.shape == Shape::tiny) return 1;
  // A local store needs 64 bytes for each work-item, and a little more.
  const auto fits =
      std::min<std::size_t>({64, device.max_work_group_size, device.max_work_item_sizes.at(0),
                             device.local_memory_bytes / 128});
  return std::bit_floor(std::max<std::size_t>(fits, 1));
}

std::vector<Launch> Launch::all(const Case& test, const Stream& stream, const DeviceInfo& device) {
  Launch launch(test, stream);
  if (test.store && test.shape != Shape::adjacent)
    launch.stride = test.space == Space::private_ ? 3 : 2;
  if (test.invariant()) launch.repeats = invariant_repeats;
  const bool thorough = test.shape == Shape::plain || test.shape == Shape::round_trip;
  const bool shifts =
      !test.aligned &&
      (test.shape == Shape::shifted || test.shape == Shape::adjacent ||
       test.shape == Shape::invariant_shifted || (!test.store && test.shape == Shape::plain));
  std::size_t most_items = std::min(most_elements / test.width, quirks::small_launch);
  if (test.space == Space::constant) {
    most_items = std::min<std::size_t>(most_items,
                                       (device.max_constant_buffer_bytes / 2 - 32) / test.pitch());
  }

  std::vector<Launch> launches;
  // Each turn starts one place later in the stream, which moves every input to the next lane.
  for (std::size_t turn = 0; turn < (thorough ? test.width : std::max<std::size_t>(test.width, 4));
       ++turn) {
    std::size_t items = divide_up(thorough ? stream.size : few_elements, test.width);
    if (test.shape == Shape::arithmetic) items = divide_up(stream.size / 8, test.width) - 1;
    if (test.shape == Shape::tiny) items = turn % 4 + 1;
    std::size_t start = turn;
    if (test.shape == Shape::arithmetic) start += turn % 4 * (stream.size / 8);
    if (test.shape == Shape::tiny) start = 300 + turn * 64;
    launch.shift = shifts ? static_cast<std::uint32_t>(turn + 1) : 0;
    for (std::size_t first = 0; first < items; first += most_items) {
      launch.items = static_cast<std::uint32_t>(std::min(most_items, items - first));
      launch.start_ = start + first * test.width;
      launches.push_back(launch);
    }
  }
  return launches;
}

std::size_t Launch::input_index(std::size_t item) const {
  if (!test_.store) return shift + (item + 1) * test_.pitch();
  return item * (test_.input() == Element::half ? test_.pitch() : test_.width);
}

std::size_t Launch::first_output() const {
  return guard + (test_.store ? shift + (stride > 1 ? output_pitch() : 0) : 0);
}

void Launch::fill(std::vector<std::byte>& input, std::vector<std::byte>& expected,
                  std::vector<std::byte>& prefill) const {
  // The input ends with the last vector, so that reading past one is an error.
  const std::size_t in = size_of(test_.input());
  fill_with(input, input_index(items) * in / 2, half_sentinel);
  spread(&input[input_index(0) * in], (input_index(1) - input_index(0)) * in,
         &stream_->inputs[start_ * in], test_.width * in, items);

  const std::size_t out = size_of(test_.output());
  const std::size_t step = stride * output_pitch();
  const std::size_t elements = first_output() + std::size_t{items} * repeats * step + guard;
  test_.store ? fill_with(prefill, elements, half_sentinel)
              : fill_with(prefill, elements, float_sentinel);
  expected = prefill;
  for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
    spread(&expected[(first_output() + repeat * step) * out], repeats * step * out,
           &stream_->results[start_ * out], test_.width * out, items);
  }
  if (!test_.store) return;
  const auto results = std::span(stream_->results).subspan(start_ * out, items * test_.width * out);
  for (std::size_t index = 0; index < items * test_.width; ++index) {
    if (std::memcmp(&results[index * out], &half_sentinel, sizeof half_sentinel) != 0) continue;
    for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
      const std::size_t vector = index / test_.width * repeats + repeat;
      std::memcpy(&prefill[(first_output() + vector * step + index % test_.width) * out],
                  &other_half_sentinel, out);
    }
  }
}

std::optional<Launch::Place> Launch::place_of(std::size_t element) const {
  if (element < first_output()) return std::nullopt;
  const std::size_t step = stride * output_pitch();
  const Place place{(element - first_output()) / step / repeats, (element - first_output()) % step};
  if (place.item >= items || place.lane >= output_pitch()) return std::nullopt;
  return place;
}

std::size_t Launch::item_near(std::size_t element) const {
  const std::size_t offset = element - std::min(element, first_output());
  return std::min<std::size_t>(offset / (stride * output_pitch()) / repeats, items - 1);
}

std::uint64_t Launch::input_bits(const Place& place) const {
  return bits_at(stream_->inputs, start_ + place.item * test_.width + place.lane, test_.input());
}

std::optional<std::size_t> Launch::first_wrong(const std::vector<std::byte>& expected,
                                               const std::vector<std::byte>& actual,
                                               const Allowances& allowances) const {
  constexpr std::size_t block = 128;
  const Element type = test_.output();
  for (std::size_t start = 0; start < expected.size(); start += block) {
    const std::size_t end = std::min(start + block, expected.size());
    if (std::memcmp(&expected[start], &actual[start], end - start) == 0) continue;
    for (std::size_t element = start / size_of(type); element < end / size_of(type); ++element) {
      const std::uint64_t wanted = bits_at(expected, element, type);
      const std::uint64_t got = bits_at(actual, element, type);
      if (wanted == got) continue;
      const std::optional<Place> place = place_of(element);
      // vstorea_half3 writes a half3, whose fourth component is undefined.
      if (place && place->lane >= test_.width) continue;
      if (!place || !is_allowed(test_, allowances, input_bits(*place), wanted, got)) return element;
    }
  }
  return std::nullopt;
}

std::string Launch::describe(std::size_t element, const std::vector<std::byte>& expected,
                             const std::vector<std::byte>& actual) const {
  const Element type = test_.output();
  const std::uint64_t got = bits_at(actual, element, type);
  const std::string where =
      fmt::format("work-item {} of {}, pointer shifted by {}", item_near(element), items, shift);
  const std::optional<Place> place = place_of(element);
  if (!place) {
    return fmt::format("a guard cell was overwritten with {}, near {}", show(got, type), where);
  }
  const bool untouched = got == (test_.store ? half_sentinel : float_sentinel);
  return fmt::format("input {}, lane {}: expected {}, actual {}{}; {}",
                     show(input_bits(*place), test_.input()), place->lane,
                     show(bits_at(expected, element, type), type), show(got, type),
                     untouched ? ", which is the pre-fill" : "", where);
}

}  // namespace clproof::half
