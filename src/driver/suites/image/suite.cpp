#include "harness/check/suite.hpp"
#include "core/runtime/calls.hpp"
#include "driver/catalogue.hpp"
#include "driver/suites/api/cases.hpp"
#include "driver/suites/image/plans.hpp"

#include <fmt/format.h>

#include <functional>

namespace clproof::driver {
namespace image {
namespace {

using Test = std::function<PlanResult(TestContext&)>;

std::vector<cl_image_format> advertised(const TestContext& context, cl_mem_flags access) {
  const auto ask = [&](cl_uint room, cl_image_format* formats) {
    cl_uint count = 0;
    check(clGetSupportedImageFormats(context.context().handle(), access, CL_MEM_OBJECT_IMAGE2D,
                                     room, formats, &count),
          "clGetSupportedImageFormats");
    return count;
  };
  std::vector<cl_image_format> formats(ask(0, nullptr));
  if (!formats.empty()) ask(static_cast<cl_uint>(formats.size()), formats.data());
  return formats;
}

bool is_same(const ImageFormat& format, const cl_image_format& other) {
  return format.order.value == other.image_channel_order &&
         format.type.value == other.image_channel_data_type;
}

std::size_t pixel_bytes(const ImageFormat& format, cl_mem_flags access,
                        const TestContext& context) {
  const cl_image_format layout{format.order.value, format.type.value};
  const cl_image_desc shape{
      .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 1, .image_height = 1};
  cl_int status = CL_SUCCESS;
  cl_mem made =
      clCreateImage(context.context().handle(), access, &layout, &shape, nullptr, &status);
  check(status, "clCreateImage");
  const std::shared_ptr<_cl_mem> owner(made, clReleaseMemObject);
  return query<std::size_t>("clGetImageInfo", clGetImageInfo, made, CL_IMAGE_ELEMENT_SIZE);
}

std::optional<std::string> skip_reason(const ImageFormat& format, cl_mem_flags access,
                                       const TestContext& context) {
  const std::vector<cl_image_format> offered = advertised(context, access);
  if (std::none_of(offered.begin(), offered.end(),
                   [&](const cl_image_format& each) { return is_same(format, each); }))
    return "the device does not advertise that image format";
  // The specification gives an ignored channel room, and the Khronos suite does not.
  if (format.order.channels.ends_with('x') &&
      pixel_bytes(format, access, context) != format.elements() * size_of(format.type.storage))
    return "the device does not store that image format's ignored channel";
  return std::nullopt;
}

// These are OpenCL 1.2's required formats, which every later version keeps.
PlanResult test_required_formats(TestContext& context) {
  const std::vector<ImageFormat> known = all_image_formats();
  std::vector<ImageFormat> required;
  std::copy_if(known.begin(), known.end(), std::back_inserter(required),
               [&](const ImageFormat& format) {
                 if (format.name() == "BGRA/UNORM_INT8")
                   return !context.device().info().embedded_profile;
                 return format.order.value == CL_RGBA && !format.type.is_packed() &&
                        !format.type.name.starts_with("SNORM");
               });
  PlanResult result = context.execute(creation_plan(required, context));
  std::vector<std::string> others;
  for (const cl_image_format& each : advertised(context, CL_MEM_READ_ONLY)) {
    if (std::none_of(known.begin(), known.end(),
                     [&](const ImageFormat& format) { return is_same(format, each); }))
      others.push_back(
          fmt::format("{:#x}/{:#x}", each.image_channel_order, each.image_channel_data_type));
  }
  if (!others.empty()) {
    result.remark =
        fmt::format("these orders and types are not OpenCL's own, and have no cases: {}",
                    fmt::join(others, ", "));
  }
  return result;
}

PlanResult test_sampler(const ImageFormat& format, Sampler sampler, bool is_constant,
                        TestContext& context) {
  if (sampler.is_linear && is_float(format.type.storage) &&
      context.device().info().embedded_profile)
    return PlanResult::skip("the embedded profile need not filter floats");
  PlanResult result;
  for (const Coordinates coordinates :
       {Coordinates::unnormalised, Coordinates::normalised, Coordinates::integer}) {
    sampler.coordinates = coordinates;
    const bool is_defined = coordinates == Coordinates::normalised ||
                            !(is_constant || sampler.addressing.repeats() ||
                              (sampler.is_linear && coordinates == Coordinates::integer));
    if (is_defined && result.can_go_on())
      result += test_sampling(format, sampler, is_constant, context);
  }
  return result;
}

std::vector<Sampler> samplers_for(const ImageFormat& format) {
  std::vector<Sampler> samplers;
  for (const Addressing& addressing : addressing_modes) {
    samplers.push_back({addressing, false});
    if (format.colour_type() == ScalarType::float32) samplers.push_back({addressing, true});
  }
  return samplers;
}

void add_format_cases(std::vector<TableSuite::Row>& rows, const ImageFormat& format) {
  const bool is_depth = format.order.is_depth();
  const bool is_commonest = format.name() == "RGBA/UNORM_INT8";
  const auto add = [&](std::string_view verb, const std::string& suffix, int variant,
                       const Test& test) -> CaseInfo& {
    const std::string family = fmt::format("image/{}_image{}", verb, format.suffix());
    const CaseInfo info{
        .name = fmt::format("{}/{}{}", family, format.name(), suffix),
        .batch = fmt::format("image {}", is_depth ? "depth" : format.suffix()),
        .requirements = {.images = true, .extensions = is_depth ? "cl_khr_depth_images" : ""},
        .cost = 0.5,
        .quick = is_commonest,
        .brief = true,
        .family = family,
        .traits = {static_cast<int>(format.order.value), static_cast<int>(format.type.value),
                   variant}};
    const cl_mem_flags access = verb == "read" ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY;
    rows.push_back({info, [=](TestContext& context) {
                      const auto reason = skip_reason(format, access, context);
                      return reason ? PlanResult::skip(*reason) : test(context);
                    }});
    return rows.back().info;
  };

  add("read", "", 0, std::bind_front(test_reading, format));
  for (const bool non_finite : {false, true}) {
    if (non_finite && !format.type.is_normalised) continue;
    CaseInfo& info = add("write", non_finite ? "/nan" : "", static_cast<int>(non_finite),
                         std::bind_front(test_writing, format, non_finite));
    if (format.order.is_srgb()) info.requirements.extensions = "cl_khr_srgb_image_writes";
  }
  for (const Sampler& sampler : samplers_for(format)) {
    const std::string name =
        fmt::format("/{}/{}", sampler.addressing.name, sampler.is_linear ? "linear" : "nearest");
    const int trait =
        2 * static_cast<int>(sampler.addressing.value) + static_cast<int>(sampler.is_linear);
    add("read", name, trait, std::bind_front(test_sampler, format, sampler, false));
    if (!is_commonest) continue;
    CaseInfo& constant = add("read", name + "/constant", trait,
                             std::bind_front(test_sampler, format, sampler, true));
    constant.batch = "image, constant samplers";
    constant.cost = 15;
    constant.quick = false;
  }
}

}  // namespace
}  // namespace image

void api::add_fill_colour_cases(Rows& rows) {
  for (const ImageFormat& format : all_image_formats()) {
    // The specification does not say how well a fill must encode these.
    if (format.order.is_srgb()) continue;
    TableSuite::Row& row = rows.emplace_back(
        script_case("clEnqueueFillImage/" + format.name(), "", {}, {.images = true}));
    row.info.family = "api/clEnqueueFillImage";
    row.info.traits = {static_cast<int>(format.order.value), static_cast<int>(format.type.value)};
    row.run = [format](TestContext& context) {
      const auto reason = image::skip_reason(format, CL_MEM_READ_ONLY, context);
      return reason ? PlanResult::skip(*reason) : image::test_filling(format, context);
    };
  }
}

std::unique_ptr<Suite> make_image_suite() {
  std::vector<TableSuite::Row> rows{{{.name = "image/clCreateImage/required-formats",
                                      .batch = "image f",
                                      .requirements = {.images = true}},
                                     image::test_required_formats}};
  for (const ImageFormat& format : all_image_formats()) image::add_format_cases(rows, format);
  image::add_type_cases(rows);
  return std::make_unique<TableSuite>(rows);
}

}  // namespace clproof::driver
