#include "driver/suites/api/cases.hpp"
#include "driver/suites/image/target.hpp"

#include <fmt/core.h>

// The API's commands on each type of image.

namespace clproof::driver {
namespace image {
namespace {

using api::Bytes;
using api::Script;
using api::Term;
using Command = void (*)(Script&, Target&);

// A buffer's offset must suit the size of a pixel.
constexpr std::size_t buffer_offset = 48;

void read_box(Script& script, Target& target) {
  const Box box = target.inner();
  for (const Pitches pitches : {Pitches(), target.wide_pitches(box)}) {
    const Bytes before = script.random_bytes(target.bytes_of(box, pitches));
    Bytes after = before;
    target.read(box, after, pitches);
    script.enqueue("clEnqueueReadImage", {target.image, NAMED(CL_TRUE), sizes_of(box.origin),
                                          sizes_of(box.size), pitches.row, pitches.slice,
                                          script.output(script.numbered("box"), {after}, before)});
  }
}

void write_box(Script& script, Target& target) {
  for (const std::size_t which : {0, 1}) {
    const Box box = target.inner(which);
    const Pitches pitches = which == 0 ? Pitches() : target.wide_pitches(box);
    const Bytes bytes = script.random_bytes(target.bytes_of(box, pitches));
    target.write(box, bytes, pitches);
    script.enqueue("clEnqueueWriteImage",
                   {target.image, NAMED(CL_FALSE), sizes_of(box.origin), sizes_of(box.size),
                    pitches.row, pitches.slice, script.memory(script.numbered("box"), bytes)});
  }
}

void copy_box(Script& script, const Target& from, const Box& source, Target& to,
              const Region& origin) {
  to.write({origin, source.size}, from.contents(source));
  script.enqueue("clEnqueueCopyImage", {from.image, to.image, sizes_of(source.origin),
                                        sizes_of(origin), sizes_of(source.size)});
}

// Within the image, from another like it, and a row to and from a 3D image.
void copy_images(Script& script, Target& target) {
  copy_box(script, target, target.inner(0), target, target.inner(1).origin);
  const Target twin(script, target.type, target.format.type.value);
  copy_box(script, twin, twin.inner(1), target, target.inner(0).origin);
  Target solid(script, image_types.back(), target.format.type.value);
  const Region row{5, 1, 1};
  copy_box(script, solid, {solid.inner(1).origin, row}, target, {});
  copy_box(script, target, {target.inner(1).origin, row}, solid, solid.inner(0).origin);
  solid.verify();
}

void copy_to_buffer(Script& script, Target& target) {
  const Box box = target.inner();
  // A driver that takes the offset as pixels then stays within the buffer, and harms no later case.
  Bytes bytes = script.random_bytes(target.bytes_of(box) + buffer_offset * target.pixel_bytes);
  const Term buffer = script.buffer("copy", bytes);
  std::ranges::copy(target.contents(box), &bytes[buffer_offset]);
  script.enqueue("clEnqueueCopyImageToBuffer",
                 {target.image, buffer, sizes_of(box.origin), sizes_of(box.size), buffer_offset});
  script.expect_in(buffer, bytes);
}

void copy_from_buffer(Script& script, Target& target) {
  const Box box = target.inner();
  const Bytes bytes = script.random_bytes(target.bytes_of(box) + buffer_offset);
  target.write(box, {bytes.begin() + buffer_offset, bytes.end()});
  script.enqueue("clEnqueueCopyBufferToImage",
                 {script.buffer("copy", bytes), target.image, buffer_offset, sizes_of(box.origin),
                  sizes_of(box.size)});
}

void fill_box(Script& script, Target& target) {
  const Box box = target.inner();
  const Array pixel(script.random_bytes(target.pixel_bytes), target.format.type.storage);
  Bytes bytes(target.bytes_of(box));
  for (std::size_t at = 0; at < bytes.size(); ++at)
    bytes[at] = static_cast<std::uint8_t>(pixel.bytes()[at % target.pixel_bytes]);
  target.write(box, bytes);
  const Array colour =
      make_array(ScalarType::uint32, pixel.size(), [&](std::size_t at) { return pixel.bits(at); });
  script.enqueue("clEnqueueFillImage",
                 {target.image, api::values(colour), sizes_of(box.origin), sizes_of(box.size)});
}

void map_boxes(Script& script, Target& target) {
  const auto map = [&](const Box& box, const Term& flags, const Term& packed, bool is_writing) {
    const Term row = script.memory(script.numbered("row_pitch"), std::vector<std::size_t>{0});
    const Term slice = script.memory(script.numbered("slice_pitch"), std::vector<std::size_t>{0});
    const Term mapped = script.enqueue(
        "clEnqueueMapImage",
        {target.image, NAMED(CL_TRUE), flags, sizes_of(box.origin), sizes_of(box.size), row, slice},
        {}, script.numbered("mapped"));
    const bool has_layers_as_rows = target.type.kind().value == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    script.call("copy_rows",
                {packed, mapped, static_cast<int>(is_writing),
                 api::sizes({box.size[0] * target.pixel_bytes, box.size[1], box.size[2]}),
                 has_layers_as_rows ? slice : row, slice});
    script.enqueue("clEnqueueUnmapMemObject", {target.image, mapped});
  };
  map(target.inner(1), NAMED(CL_MAP_READ),
      script.output("seen", {target.contents(target.inner(1))}), false);
  for (const std::size_t which : {0, 1}) {
    const Box box = target.inner(which);
    const Bytes bytes = script.random_bytes(target.bytes_of(box));
    target.write(box, bytes);
    map(box, which == 0 ? NAMED(CL_MAP_WRITE) : NAMED(CL_MAP_WRITE_INVALIDATE_REGION),
        script.memory(script.numbered("box"), bytes), true);
  }
}

void query_sizes(Script& script, Target& target) {
  const std::size_t dimensions = target.type.axes();
  const auto expect = [&](const Term& name, const char* label, std::size_t value) {
    script.call("clGetImageInfo", {target.image, name, NAMED(sizeof(size_t)),
                                   script.output(label, {std::vector{value}}), nullptr});
  };
  expect(NAMED(CL_IMAGE_ELEMENT_SIZE), "element_size", target.pixel_bytes);
  expect(NAMED(CL_IMAGE_WIDTH), "width", target.size[0]);
  expect(NAMED(CL_IMAGE_HEIGHT), "height", dimensions > 1 ? target.size[1] : 0);
  expect(NAMED(CL_IMAGE_DEPTH), "depth", dimensions > 2 ? target.size[2] : 0);
  expect(NAMED(CL_IMAGE_ARRAY_SIZE), "array_size",
         target.type.is_array() ? target.size.at(dimensions) : 0);
}

using NamedCommand = std::pair<std::string_view, Command>;
constexpr auto commands = std::to_array<NamedCommand>({
    {"clEnqueueReadImage", read_box},
    {"clEnqueueWriteImage", write_box},
    {"clEnqueueCopyImage", copy_images},
    {"clEnqueueCopyImageToBuffer", copy_to_buffer},
    {"clEnqueueCopyBufferToImage", copy_from_buffer},
    {"clEnqueueFillImage", fill_box},
    {"clEnqueueMapImage", map_boxes},
    {"clGetImageInfo", query_sizes},
});

// It runs on pixels of 4 and of 16 bytes, in formats that every device must have.
TableSuite::Row command_case(std::string_view function, const ImageType& type, Command command,
                             const std::string& suffix = "",
                             const std::optional<Term>& host_flag = {}) {
  std::vector<api::WriteScript> scripts;
  for (const cl_channel_type channels : {CL_UNSIGNED_INT8, CL_UNSIGNED_INT32}) {
    scripts.emplace_back([=, &type](Script& script) {
      Target target(script, type, channels, host_flag);
      command(script, target);
      if (command != query_sizes) target.verify();
    });
  }
  TableSuite::Row row = api::script_case(fmt::format("{}/{}{}", function, type.name, suffix), "",
                                         scripts, type.requirements());
  row.info.requirements.all_image_types |= command == copy_images;
  row.info.family = "api/images";
  row.info.traits = {static_cast<int>(&type - image_types.data()),
                     static_cast<int>(std::ranges::find(commands, function, &NamedCommand::first) -
                                      commands.begin())};
  return row;
}

}  // namespace
}  // namespace image

void api::add_image_cases(Rows& rows) {
  using namespace image;
  for (const ImageType& type : image_types) {
    const image::Command nothing = [](Script& /*script*/, image::Target& /*target*/) {};
    if (type.store == ImageType::Store::own) {
      rows.push_back(command_case("clCreateImage", type, nothing, "/copy-host-ptr",
                                  NAMED(CL_MEM_COPY_HOST_PTR)));
      rows.push_back(command_case("clCreateImage", type, nothing, "/use-host-ptr",
                                  NAMED(CL_MEM_USE_HOST_PTR)));
    } else {
      rows.push_back(command_case("clCreateImage", type, nothing));
    }
    for (const auto& [function, command] : commands)
      rows.push_back(command_case(function, type, command));
  }
}

}  // namespace clproof::driver
