#include "driver/suites/image/target.hpp"

#include "core/base/integers.hpp"
#include "core/base/patterns.hpp"
#include "core/runtime/calls.hpp"

#include <fmt/format.h>

#include <cstring>

namespace clproof::driver::image {
namespace {

// From cl_khr_image2d_from_buffer. Its value is in pixels.
constexpr cl_device_info image_pitch_alignment = 0x104A;

}  // namespace

const ImageKind& ImageType::kind() const { return item_named(image_kinds, type_name); }

api::Term format_argument(const ImageFormat& format) {
  api::Term term = api::values(std::vector<cl_uint>{format.order.value, format.type.value});
  term.spelling =
      fmt::format("&(cl_image_format){{{:#x} /* {} */, {:#x} /* {} */}}", format.order.value,
                  format.order.name, format.type.value, format.type.name);
  return term;
}

api::Term description_argument(const cl_image_desc& description,
                               const std::optional<api::Term>& buffer) {
  std::vector<cl_ulong> words(sizeof description / sizeof(cl_ulong));
  std::memcpy(words.data(), &description, sizeof description);
  api::Term term = api::values(words);
  std::string fields =
      fmt::format(".image_type = {:#x} /* {} */", description.image_type,
                  std::ranges::find(image_kinds, description.image_type, &ImageKind::value)->name);
  for (const auto& [name, size] : {std::pair("width", description.image_width),
                                   {"height", description.image_height},
                                   {"depth", description.image_depth},
                                   {"array_size", description.image_array_size},
                                   {"row_pitch", description.image_row_pitch},
                                   {"slice_pitch", description.image_slice_pitch}}) {
    if (size != 0) fields += fmt::format(", .image_{} = {}", name, size);
  }
  if (buffer) {
    term.names = buffer->names;
    term.number = offsetof(cl_image_desc, buffer) / sizeof(void*);
    fields += ", .buffer = " + buffer->names.at(0);
  }
  term.spelling = "&(cl_image_desc){" + fields + '}';
  return term;
}

Target::Target(api::Script& script, const ImageType& image_type, cl_channel_type channel_type,
               const std::optional<api::Term>& host_flag)
    : type(image_type),
      format(image_format_of(CL_RGBA, channel_type).value()),
      pixel_bytes(format.elements() * size_of(format.type.storage)),
      script_(script) {
  std::copy_n(std::array<std::size_t, 2>{7, 5}.begin(), type.kind().dimensions - 1, &size[1]);
  if (!type.extension.empty())
    size[0] = round_up(
        size[0],
        std::max(device_value<cl_uint>(script.tested.handle(), image_pitch_alignment), 1U));
  model_ = script.random_bytes(bytes_of(whole()));
  cl_image_desc description{.image_type = type.kind().value,
                            .image_width = size[0],
                            .image_height = type.axes() > 1 ? size[1] : 0,
                            .image_depth = type.axes() > 2 ? size[2] : 0,
                            .image_array_size = type.is_array() ? size.at(type.axes()) : 0};
  if (type.store != ImageType::Store::own) {
    create_over_buffer(description);
    return;
  }
  Pitches pitches = host_flag ? wide_pitches(whole()) : Pitches();
  description.image_row_pitch = pitches.row;
  description.image_slice_pitch = pitches.slice;
  if (host_flag && type.kind().value == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
    description.image_slice_pitch = 2 * pitches.row;
    pitches = {description.image_slice_pitch};
  }
  api::Bytes host = script.random_bytes(bytes_of(whole(), pitches));
  read(whole(), host, pitches);
  image = script.make(
      script.numbered("image"), "clCreateImage",
      {api::context(), host_flag.value_or(NAMED(CL_MEM_COPY_HOST_PTR)), format_argument(format),
       description_argument(description), script.memory(script.numbered("pixels"), host)});
}

void Target::create_over_buffer(cl_image_desc description) {
  if (type.store == ImageType::Store::sub_buffer)
    before_ = script_.random_bytes(buffer_alignment_of(script_.tested));
  api::Term store = buffer_.emplace(script_.buffer(script_.numbered("buffer"), whole_buffer()));
  if (!before_.empty()) {
    store = script_.make(script_.numbered("part"), "clCreateSubBuffer",
                         {store, 0, NAMED(CL_BUFFER_CREATE_TYPE_REGION),
                          api::sizes({before_.size(), model_.size()})});
  }
  image = script_.make(script_.numbered("image"), "clCreateImage",
                       {api::context(), 0, format_argument(format),
                        description_argument(description, store), nullptr});
}

api::Bytes Target::whole_buffer() const {
  api::Bytes all = before_;
  append(all, model_);
  return all;
}

Box Target::inner(std::size_t which) const {
  Box box{{}, {1, 1, 1}};
  constexpr Region inner_size{11, 3, 2};
  for (std::size_t axis = 0; axis < type.kind().dimensions; ++axis) {
    box.size.at(axis) = inner_size.at(axis);
    box.origin.at(axis) = which == 0 ? 1 : size.at(axis) - inner_size.at(axis) - 1;
  }
  return box;
}

Pitches Target::wide_pitches(const Box& box) const {
  const std::size_t row = (box.size[0] + 3) * pixel_bytes;
  return {row, type.kind().dimensions == 3 ? row * (box.size[1] + 1) : 0};
}

std::size_t Target::bytes_of(const Box& box, Pitches pitches) const {
  const std::size_t row = pitches.row == 0 ? box.size[0] * pixel_bytes : pitches.row;
  return box.size[2] * (pitches.slice == 0 ? row * box.size[1] : pitches.slice);
}

void Target::for_each_row(const Box& box, Pitches pitches,
                          const std::function<void(std::size_t, std::size_t)>& visit) const {
  const std::size_t row = pitches.row == 0 ? box.size[0] * pixel_bytes : pitches.row;
  const std::size_t slice = bytes_of(box, pitches) / box.size[2];
  const auto [left, top, front] = box.origin;
  for (std::size_t z = 0; z < box.size[2]; ++z) {
    for (std::size_t y = 0; y < box.size[1]; ++y)
      visit((((front + z) * size[1] + top + y) * size[0] + left) * pixel_bytes,
            z * slice + y * row);
  }
}

void Target::read(const Box& box, api::Bytes& memory, Pitches pitches) const {
  for_each_row(box, pitches, [&](std::size_t in_model, std::size_t in_memory) {
    std::copy_n(&model_[in_model], box.size[0] * pixel_bytes, &memory[in_memory]);
  });
}

void Target::write(const Box& box, const api::Bytes& memory, Pitches pitches) {
  for_each_row(box, pitches, [&](std::size_t in_model, std::size_t in_memory) {
    std::copy_n(&memory[in_memory], box.size[0] * pixel_bytes, &model_[in_model]);
  });
}

api::Bytes Target::contents(const Box& box) const {
  api::Bytes bytes(bytes_of(box));
  read(box, bytes);
  return bytes;
}

void Target::verify() {
  script_.enqueue("clEnqueueReadImage", {image, NAMED(CL_TRUE), sizes_of({}), sizes_of(size), 0, 0,
                                         script_.output(script_.numbered("read"), {model_})});
  if (buffer_) script_.expect_in(*buffer_, whole_buffer());
}

}  // namespace clproof::driver::image
