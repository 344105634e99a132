#include "driver/suites/image/plans.hpp"
#include "driver/suites/image/target.hpp"

#include <fmt/format.h>

#include <cmath>

// Whether kernels find the right pixels in each type of image.

namespace clproof::driver::image {
namespace {

constexpr std::size_t sampled_points = 200;

// The coordinates that the type takes, from a vector of four.
std::string_view coordinates_for(const ImageType& type) {
  return std::array{".x", ".xy", ""}.at(type.kind().dimensions - 1);
}

api::Script script_for(TestContext& context, const ImageType& type, std::string_view kernel) {
  const bool needs_pragma =
      type.name == "3d" && kernel.find("write_only") != std::string_view::npos;
  return api::Script(context,
                     (needs_pragma ? enable_extension("cl_khr_3d_image_writes") : "") +
                         fmt::format(fmt::runtime(kernel), fmt::arg("image", type.type_name),
                                     fmt::arg("part", coordinates_for(type))));
}

// The coordinates of each of a box's pixels.
std::vector<cl_int> points_in(const Box& box) {
  std::vector<cl_int> points;
  for (std::size_t pixel = 0; pixel < volume_of(box.size); ++pixel) {
    for (std::size_t axis = 0; axis < 3; ++axis)
      points.push_back(static_cast<cl_int>(box.origin.at(axis) +
                                           pixel / volume_of(box.size, axis) % box.size.at(axis)));
    points.push_back(0);
  }
  return points;
}

PlanResult test_pixel_reads(const ImageType& type, TestContext& context) {
  api::Script script = script_for(
      context, type,
      R"(kernel void test(global uchar4* out, read_only {image} image, global const int4* points) {{
  out[get_global_id(0)] = convert_uchar4(read_imageui(image, points[get_global_id(0)]{part}));
}}
)");
  const Target target(script, type, CL_UNSIGNED_INT8);
  const api::Bytes pixels = target.contents(target.whole());
  const api::Term out = script.buffer("out", script.random_bytes(pixels.size()));
  script.launch(script.kernel("test", {out, target.image,
                                       script.buffer("points", points_in(target.whole()))}),
                {{volume_of(target.size)}, {1}});
  script.expect_in(out, pixels);
  return context.execute(script.plan);
}

PlanResult test_pixel_writes(const ImageType& type, TestContext& context) {
  api::Script script = script_for(
      context, type,
      R"(kernel void test(global const uchar4* in, write_only {image} image, global const int4* points) {{
  write_imageui(image, points[get_global_id(0)]{part}, convert_uint4(in[get_global_id(0)]));
}}
)");
  Target target(script, type, CL_UNSIGNED_INT8);
  const Box box = target.inner();
  const api::Bytes pixels = script.random_bytes(target.bytes_of(box));
  target.write(box, pixels);
  script.launch(script.kernel("test", {script.buffer("in", pixels), target.image,
                                       script.buffer("points", points_in(box))}),
                {{volume_of(box.size)}, {1}});
  target.verify();
  return context.execute(script.plan);
}

PlanResult test_sizes(const ImageType& type, TestContext& context) {
  std::vector<std::string_view> queries{"width", "height", "depth"};
  queries.resize(type.axes());
  if (type.is_array()) queries.emplace_back("array_size");
  std::string source = "kernel void test(global int* out, read_only {image} image) {{\n";
  for (const std::string_view query : queries)
    source += fmt::format("  *out++ = get_image_{}(image);\n", query);
  api::Script script = script_for(context, type, source + "}}\n");
  const Target target(script, type, CL_UNSIGNED_INT8);
  const api::Term out = script.buffer("out", std::vector<cl_int>(queries.size()));
  script.launch(script.kernel("test", {out, target.image}), {{1}, {1}});
  script.expect_in(
      out, std::vector<cl_int>(target.size.begin(), target.size.begin() + std::ssize(queries)));
  return context.execute(script.plan);
}

// What a sampler that clamps to the edge gives for one channel, going on from that axis.
Real sampled_channel(const Target& target, const float* point, bool is_linear, std::size_t channel,
                     Region pixel = {}, std::size_t axis = 0) {
  if (axis == target.type.kind().dimensions)
    return target.contents({pixel, {1, 1, 1}}).at(channel) / Real{255};
  const auto at = [&](Real coordinate) {
    pixel.at(axis) =
        static_cast<std::size_t>(std::clamp<Real>(coordinate, 0, target.size.at(axis) - 1));
    return sampled_channel(target, point, is_linear, channel, pixel, axis + 1);
  };
  const Real coordinate = point[axis];
  if (axis >= target.type.axes()) return at(std::rint(coordinate));
  if (!is_linear) return at(std::floor(coordinate));
  const Real first = std::floor(coordinate - 0.5L);
  const Real weight = coordinate - 0.5L - first;
  return (1 - weight) * at(first) + weight * at(first + 1);
}

// The points are a quarter of a pixel from each edge and centre, and some lie outside.
PlanResult test_sampled_reads(const ImageType& type, bool is_linear, TestContext& context) {
  api::Script script = script_for(
      context, type,
      R"(kernel void test(global float4* out, read_only {image} image, global const float4* points, sampler_t sampler) {{
  out[get_global_id(0)] = read_imagef(image, sampler, points[get_global_id(0)]{part});
}}
)");
  const Target target(script, type, CL_UNORM_INT8);
  // The specification sets no bound for a linear filter. GPUs keep 8 bits of each weight.
  const Real error = (is_linear ? 6 : 0.25L) / 255;
  std::vector<float> points(4 * sampled_points);
  std::vector<Allowed> colours;
  for (std::size_t first = 0; first < points.size(); first += 4) {
    for (std::size_t axis = 0; axis < type.kind().dimensions; ++axis)
      points[first + axis] =
          static_cast<float>(script.random.below(2 * target.size.at(axis) + 6)) / 2 - 1.25F;
    for (std::size_t channel = 0; channel < 4; ++channel) {
      const Real value = sampled_channel(target, &points[first], is_linear, channel);
      colours.push_back({value, value - error, value + error});
    }
  }
  const api::Term sampler =
      script.make("sampler", "clCreateSampler",
                  {api::context(), NAMED(CL_FALSE), NAMED(CL_ADDRESS_CLAMP_TO_EDGE),
                   is_linear ? NAMED(CL_FILTER_LINEAR) : NAMED(CL_FILTER_NEAREST)});
  return context.execute(reading_plan(script, "test",
                                      {target.image, script.buffer("points", points), sampler},
                                      expected_of(colours, ScalarType::float32), sampled_points));
}

}  // namespace

void add_type_cases(std::vector<TableSuite::Row>& rows) {
  for (const ImageType& type : image_types) {
    int kind = 0;
    const auto add = [&](std::string_view function, std::string_view suffix,
                         const auto& test) -> CaseInfo& {
      const std::string name = fmt::format("image/{}/{}{}", function, type.name, suffix);
      rows.push_back({{.name = name,
                       .batch = fmt::format("image {}{} {}", function, suffix, type.type_name),
                       .requirements = type.requirements(),
                       .cost = 12,
                       .quick = name == "image/read_imageui/3d",
                       .family = "image/types",
                       .traits = {static_cast<int>(&type - image_types.data()), kind++}},
                      test});
      return rows.back().info;
    };
    add("read_imageui", "", std::bind_front(test_pixel_reads, type));
    CaseInfo& writes = add("write_imageui", "", std::bind_front(test_pixel_writes, type));
    if (type.name == "3d") writes.requirements.extensions = "cl_khr_3d_image_writes";
    add("get_image_width", "", std::bind_front(test_sizes, type));
    if (type.kind().value == CL_MEM_OBJECT_IMAGE1D_BUFFER) continue;
    add("read_imagef", "/nearest", std::bind_front(test_sampled_reads, type, false));
    add("read_imagef", "/linear", std::bind_front(test_sampled_reads, type, true));
  }
}

}  // namespace clproof::driver::image
