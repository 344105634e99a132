#include "driver/suites/image/plans.hpp"

#include "driver/suites/image/target.hpp"
#include "harness/plan/allowed.hpp"

#include <fmt/format.h>

namespace clproof::driver::image {
namespace {

using api::Script;
using api::Term;
using Size = std::array<std::size_t, 2>;

// The sides are odd, and there is a pixel for every value of a 10-bit channel.
constexpr Size converted_size{45, 23};
constexpr std::array<int, 2> sampled_size{7, 5};

constexpr std::string_view image_kernels =
    R"(kernel void load(global {colour}* out, read_only {image} image) {{
  const int i = get_global_id(0), width = get_image_width(image);
  out[i] = read_image{suffix}(image, (int2)(i % width, i / width));
}}
kernel void store(global const {colour}* in, write_only {image} image) {{
  const int i = get_global_id(0), width = get_image_width(image);
  write_image{suffix}(image, (int2)(i % width, i / width), in[i]);
}}
kernel void sample_int(global {colour}* out, read_only {image} image, global const int2* at, sampler_t sampler) {{
  out[get_global_id(0)] = read_image{suffix}(image, sampler, at[get_global_id(0)]);
}}
kernel void sample(global {colour}* out, read_only {image} image, global const float2* at, sampler_t sampler) {{
  out[get_global_id(0)] = read_image{suffix}(image, sampler, at[get_global_id(0)]);
}}
)";

constexpr std::string_view constant_sampler_kernel =
    R"(constant sampler_t sampler = CLK_NORMALIZED_COORDS_TRUE | CLK_{} | CLK_FILTER_{};
kernel void sample(global float4* out, read_only image2d_t image, global const float2* at) {{
  out[get_global_id(0)] = read_imagef(image, sampler, at[get_global_id(0)]);
}}
)";

std::string kernels_for(const ImageFormat& format) {
  const bool is_depth = format.order.is_depth();
  return (is_depth ? enable_extension("cl_khr_depth_images") : "") +
         fmt::format(image_kernels, fmt::arg("suffix", format.suffix()),
                     fmt::arg("colour", type_name(format.colour_type(), format.components())),
                     fmt::arg("image", is_depth ? "image2d_depth_t" : "image2d_t"));
}

Term new_image(Script& script, const ImageFormat& format, const Term& flags, Size size,
               const Term& contents = nullptr) {
  const cl_image_desc shape{
      .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = size[0], .image_height = size[1]};
  return script.make(
      script.numbered("image"), "clCreateImage",
      {api::context(), flags, format_argument(format), description_argument(shape), contents});
}

// The first arguments of clEnqueueReadImage and clEnqueueWriteImage.
api::Terms whole_image(const Term& image, Size size, std::size_t row_pitch, const Term& memory) {
  return {
      image, NAMED(CL_TRUE), api::sizes({0, 0, 0}), api::sizes({size[0], size[1], 1}), row_pitch,
      0,     memory};
}

std::vector<Allowed> components_of(const ImageFormat& format, const std::vector<Colour>& colours) {
  std::vector<Allowed> all;
  for (const Colour& colour : colours)
    all.insert(all.end(), colour.begin(),
               colour.begin() + static_cast<std::ptrdiff_t>(format.components()));
  return all;
}

TestPlan reading_plan(Script& script, const ImageFormat& format, const std::string& kernel,
                      const api::Terms& arguments, const std::vector<Colour>& colours) {
  return image::reading_plan(script, kernel, arguments,
                             expected_of(components_of(format, colours), format.colour_type()),
                             colours.size());
}

std::vector<Colour> colours_read(const ImageFormat& format, const std::vector<Pixel>& pixels,
                                 const TestContext& context) {
  const bool embedded = context.device().info().embedded_profile;
  return transformed(pixels,
                     [&](const Pixel& pixel) { return colour_read(format, pixel, embedded); });
}

std::string numbers_in(const Array& array) {
  std::vector<std::string> numbers(array.size());
  for (std::size_t at = 0; at < array.size(); ++at)
    numbers[at] = show(array.bits(at), array.type());
  return fmt::format("({})", fmt::join(numbers, ", "));
}

// `store` must put the colours, which it is given as numbers, into a new image.
TestPlan storing_plan(Script& script, const ImageFormat& format, const std::vector<Colour>& colours,
                      Size size, const Term& flags,
                      const std::function<void(const Term& image, const Array& given)>& store) {
  const Array given = expected_of(components_of(format, colours), format.colour_type()).values;
  if (colours.size() == 1) script.plan.note = "for the colour " + numbers_in(given);
  std::vector<Allowed> elements;
  for (const Colour& colour : colours) append(elements, elements_written(format, colour));
  const Expected expected = expected_of(elements, format.type.storage);
  const Term image =
      new_image(script, format, flags, size, script.memory("before", poison_for(expected)));
  store(image, given);
  const Term pixels = script.output("pixel", expected);
  script.enqueue("clEnqueueReadImage", whole_image(image, size, 0, pixels));
  const Array mask = stored(format, {defined_bits(format)});
  script.call("mask_bytes",
              {pixels, expected.values.bytes().size(), api::values(mask), mask.bytes().size()});
  return script.plan;
}

// Runs all the inputs, and after a failure the worst by itself. `each` is how many values of the
// output belong to one input.
template <class Input, class MakePlan>
PlanResult run_and_isolate(TestContext& context, const std::vector<Input>& inputs, std::size_t each,
                           const MakePlan& plan_for) {
  PlanResult result = context.execute(plan_for(inputs));
  if (result.passed()) return result;
  const PlanResult alone =
      context.execute(plan_for(std::vector{inputs.at(result.location.index / each)}));
  if (alone.passed()) return result;
  // One input makes a clearer report and a smaller reproducer, but the profile is of them all.
  result.verdict = alone.verdict;
  result.location = alone.location;
  result.failed_plan = alone.failed_plan;
  return result;
}

}  // namespace

TestPlan reading_plan(Script& script, const std::string& kernel, api::Terms arguments,
                      const Expected& expected, std::size_t items) {
  const Term out = script.buffer("out", poison_for(expected));
  arguments.insert(arguments.begin(), out);
  script.launch(script.kernel(kernel, arguments), {{items}, {1}});
  script.enqueue("clEnqueueReadBuffer", {out, NAMED(CL_TRUE), 0, expected.values.bytes().size(),
                                         script.output("colour", expected)});
  return script.plan;
}

PlanResult test_reading(const ImageFormat& format, TestContext& context) {
  Random random(context.seed(), format.name());
  const auto plan_for = [&](std::vector<Pixel> pixels) {
    Script script(context, kernels_for(format));
    const Size size = pixels.size() == 1 ? Size{1, 1} : converted_size;
    if (pixels.size() == 1)
      script.plan.note = "for the pixel " + numbers_in(stored(format, pixels));
    const std::vector<Colour> colours = colours_read(format, pixels, context);
    // The host's rows are a pixel longer than the image's.
    for (std::size_t row = size[1]; row > 0; --row)
      pixels.insert(pixels.begin() + static_cast<std::ptrdiff_t>(row * size[0]), Pixel());
    const Array rows = stored(format, pixels);
    const Term image = new_image(script, format, NAMED(CL_MEM_READ_ONLY), size);
    script.enqueue("clEnqueueWriteImage", whole_image(image, size, rows.bytes().size() / size[1],
                                                      script.memory("pixels", rows)));
    return reading_plan(script, format, "load", {image}, colours);
  };
  return run_and_isolate(context,
                         pixels_to_read(format, converted_size[0] * converted_size[1], random),
                         format.components(), plan_for);
}

PlanResult test_filling(const ImageFormat& format, TestContext& context) {
  constexpr std::size_t count = 96;
  Random random(context.seed(), format.name());
  const auto plan_for = [&](const std::vector<Colour>& colours) {
    Script script(context);
    return storing_plan(
        script, format, colours, {colours.size(), 1},
        NAMED(CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR), [&](const Term& image, const Array& given) {
          for (std::size_t x = 0; x < colours.size(); ++x) {
            const Array colour = given.slice(x * format.components(), format.components());
            script.enqueue("clEnqueueFillImage",
                           {image, api::values(colour), sizes_of({x, 0, 0}), sizes_of({1, 1, 1})});
          }
        });
  };
  // The specification of OpenCL 3.0 does not say what a fill makes of a colour that is out of
  // range.
  const ScalarType storage = format.type.storage;
  const Real highest = format.type.is_normalised ? 1 : highest_of(storage);
  const Real lowest = std::max(lowest_of(storage), format.type.is_normalised ? -1 : -infinity);
  std::vector<Colour> colours = colours_to_write(format, count, random);
  for (Colour& colour : colours) {
    for (Allowed& number : colour)
      number = Allowed::exactly(std::clamp(number.value, lowest, highest));
  }
  return run_and_isolate(context, colours, format.elements(), plan_for);
}

PlanResult test_writing(const ImageFormat& format, bool non_finite, TestContext& context) {
  Random random(context.seed(), format.name());
  const auto plan_for = [&](const std::vector<Colour>& colours) {
    Script script(context, kernels_for(format));
    return storing_plan(script, format, colours, colours.size() == 1 ? Size{1, 1} : converted_size,
                        NAMED(CL_MEM_WRITE_ONLY | CL_MEM_COPY_HOST_PTR),
                        [&](const Term& image, const Array& given) {
                          script.launch(script.kernel("store", {script.buffer("in", given), image}),
                                        {{colours.size()}, {1}});
                        });
  };
  if (non_finite) {
    PlanResult result;
    for (const Real value : {not_a_number, infinity, -infinity}) {
      const Allowed each = Allowed::exactly(value);
      result += context.execute(plan_for({{each, each, each, each}}));
    }
    return result.as_advisory(
        "the preferred conversion stores a NaN as 0 and saturates an infinity, but the result is "
        "implementation-defined");
  }
  return run_and_isolate(context,
                         colours_to_write(format, converted_size[0] * converted_size[1], random),
                         format.elements(), plan_for);
}

PlanResult test_sampling(const ImageFormat& format, const Sampler& sampler, bool is_constant,
                         TestContext& context) {
  Random random(context.seed(), format.name());
  const auto [width, height] = sampled_size;
  const std::vector<Pixel> pixels = pixels_to_sample(format, width * height, random);
  const Texture texture{format, sampled_size, colours_read(format, pixels, context)};
  const bool is_normalised = sampler.coordinates == Coordinates::normalised;
  const bool is_integer = sampler.coordinates == Coordinates::integer;
  const std::string filter = sampler.is_linear ? "LINEAR" : "NEAREST";

  const auto plan_for = [&](const std::vector<Point>& points) {
    Script script(context, is_constant ? fmt::format(constant_sampler_kernel,
                                                     sampler.addressing.constant, filter)
                                       : kernels_for(format));
    std::vector<Allowed> coordinates;
    std::vector<Colour> colours;
    for (const Point& point : points) {
      for (const std::size_t axis : {0, 1})
        coordinates.push_back(
            Allowed::exactly(point.at(axis) / (is_normalised ? sampled_size.at(axis) : 1)));
      colours.push_back(sampled(texture, sampler, point));
    }
    const Array at =
        expected_of(coordinates, is_integer ? ScalarType::int32 : ScalarType::float32).values;
    if (points.size() == 1) {
      script.plan.note =
          fmt::format("at {}{} of {} x {} pixels", is_normalised ? "the normalised " : "",
                      numbers_in(at), sampled_size[0], sampled_size[1]);
    }
    api::Terms arguments{new_image(script, format, NAMED(CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR),
                                   {sampled_size[0], sampled_size[1]},
                                   script.memory("pixels", stored(format, pixels))),
                         script.buffer("at", at)};
    if (!is_constant) {
      arguments.push_back(script.make(
          "sampler", "clCreateSampler",
          {api::context(), is_normalised ? NAMED(CL_TRUE) : NAMED(CL_FALSE),
           api::named(sampler.addressing.value, fmt::format("CL_{}", sampler.addressing.constant)),
           sampler.is_linear ? NAMED(CL_FILTER_LINEAR) : NAMED(CL_FILTER_NEAREST)}));
    }
    return reading_plan(script, format, is_integer ? "sample_int" : "sample", arguments, colours);
  };
  return run_and_isolate(context, points_to_sample(sampler, sampled_size, random),
                         format.components(), plan_for);
}

TestPlan creation_plan(const std::vector<ImageFormat>& formats, const TestContext& context) {
  Script script(context);
  for (const ImageFormat& format : formats) {
    for (const Term& flags : {NAMED(CL_MEM_READ_ONLY), NAMED(CL_MEM_WRITE_ONLY)})
      new_image(script, format, flags, converted_size);
  }
  return script.plan;
}

}  // namespace clproof::driver::image
