#include "driver/suites/api/cases.hpp"

#include <fmt/core.h>

// The shapes of launches, and global offsets.

namespace clproof::driver::api {
namespace {

// Each work-item finds its place by its group, counts itself there, and gives its ids and offsets.
constexpr std::string_view places_source = R"(kernel void places(global ulong* out) {
  size_t index = 0;
  for (uint d = get_work_dim(); d-- > 0;)
    index = index * get_global_size(d) + get_group_id(d) * get_local_size(d) + get_local_id(d);
  out += index * (1 + 2 * get_work_dim());
  *out++ += 1;
  for (uint d = 0; d < get_work_dim(); ++d) {
    *out++ = get_global_id(d);
    *out++ = get_global_offset(d);
  }
}
)";

void launch_over(Script& script, const Range& range) {
  const std::size_t items = volume_of(range.global);
  std::vector<cl_ulong> expected;
  for (std::size_t item = 0; item < items; ++item) {
    expected.push_back(1);
    for (std::size_t axis = 0, rest = item; axis < range.global.size();
         rest /= range.global[axis++]) {
      const std::size_t offset = range.offset.empty() ? 0 : range.offset[axis];
      expected.insert(expected.end(), {offset + rest % range.global[axis], offset});
    }
  }
  const Term out = script.buffer("out", std::vector<cl_ulong>(expected.size()));
  script.launch(script.kernel("places", {out}), range);
  script.expect_in(out, expected);
}

}  // namespace

void add_launch_cases(Rows& rows) {
  constexpr std::size_t past_32_bits = (1ULL << 32U) - 3;
  const std::vector<std::pair<std::string_view, Range>> shapes{
      {"1d/offset", {{12}, {4}, {1001}}},
      {"1d/offset/any-group", {{37}, {}, {5}}},
      {"1d/offset/past-32-bits", {{8}, {4}, {past_32_bits}}},
      {"2d", {{6, 4}, {3, 2}}},
      {"2d/offset", {{6, 4}, {3, 2}, {7, 70001}}},
      {"3d", {{4, 9, 4}, {2, 3, 2}}},
      {"3d/offset", {{4, 9, 4}, {2, 3, 2}, {1, 20, 300}}},
      {"3d/offset/any-group", {{3, 5, 7}, {}, {1, 20, 300}}},
      {"3d/offset/past-32-bits", {{4, 9, 4}, {2, 3, 2}, {1, past_32_bits, 2 * past_32_bits}}},
      // GPUs limit a grid's last two dimensions to 65,535 groups, and drivers must hide that.
      {"2d/many-groups", {{1, 66000}, {1, 1}}},
      {"3d/many-groups", {{1, 1, 66000}, {1, 1, 1}}},
  };
  for (const auto& [name, shape] : shapes) {
    const Range range = shape;
    rows.push_back(script_case(fmt::format("clEnqueueNDRangeKernel/{}", name),
                               std::string(places_source),
                               {[range](Script& script) { launch_over(script, range); }},
                               {.int64 = true, .wide_addresses = name.ends_with("32-bits")}));
    rows.back().info.cost = 10;
    rows.back().info.family = "api/launches";
  }
}

}  // namespace clproof::driver::api
