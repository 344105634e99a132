#include "driver/suites/image/references.hpp"
#include "harness/plan/allowed.hpp"

#include <gmock/gmock.h>

// Many formats are advertised by no driver in CI, so their references are tested here.

namespace clproof::driver::image {
namespace {

ImageFormat format_named(const std::string& name) {
  const std::vector<ImageFormat> all = all_image_formats();
  return all.at(std::find_if(all.begin(), all.end(),
                             [&](const ImageFormat& each) { return each.name() == name; }) -
                all.begin());
}

Colour colour_of(Real red, Real green, Real blue, Real alpha) {
  return {Allowed::exactly(red), Allowed::exactly(green), Allowed::exactly(blue),
          Allowed::exactly(alpha)};
}

TEST(ImageFormats, WriteBackWhatTheyRead) {
  Random random(1, "pixels");
  std::size_t compared = 0;
  for (const ImageFormat& format : all_image_formats()) {
    for (const Pixel& pixel : pixels_to_sample(format, 4, random)) {
      const Expected written = expected_of(
          elements_written(format, colour_read(format, pixel, false)), format.type.storage);
      const Array elements = stored(format, {pixel});
      compared += elements.size();
      for (std::size_t at = 0; at < elements.size(); ++at)
        EXPECT_TRUE(AllowedBits(written, at).contains(elements.bits(at))) << format.name();
    }
  }
  EXPECT_GT(compared, 1000);
}

TEST(ImageFormats, PackTheFirstChannelHighest) {
  const Colour colour = colour_of(1, 0, 1.0L / 31, 2.0L / 3);
  EXPECT_EQ(elements_written(format_named("RGB/UNORM_SHORT_565"), colour).at(0).value, 0xf801);
  EXPECT_EQ(elements_written(format_named("RGBx/UNORM_SHORT_555"), colour).at(0).value, 0x7c01);
  EXPECT_EQ(elements_written(format_named("RGB/UNORM_INT_101010"), colour).at(0).value, 0x3ff00021);
  EXPECT_EQ(elements_written(format_named("RGBA/UNORM_INT_101010_2"), colour).at(0).value,
            0xffc00086);
  const ImageFormat five_bits = format_named("RGB/UNORM_SHORT_555");
  EXPECT_EQ(stored(five_bits, {defined_bits(five_bits)}).bits(0), 0x7fff);
}

TEST(ImageFormats, MapChannelsToComponents) {
  const Colour colour = colour_read(format_named("ABGR/UNSIGNED_INT8"), {1, 2, 3, 4}, false);
  EXPECT_EQ(colour[0].value, 4);
  EXPECT_EQ(colour[3].value, 1);
  const Colour padded = colour_read(format_named("Rx/SIGNED_INT8"), {0xff, 9}, false);
  EXPECT_THAT((std::array{padded[0].value, padded[1].value, padded[3].value}),
              testing::ElementsAre(-1, 0, 1));
}

TEST(ImageFormats, AllowEitherNeighbourOnlyNearATie) {
  const auto written = [](Real level) {
    const Allowed red =
        elements_written(format_named("R/UNORM_INT8"), colour_of(level / 255, 0, 0, 0)).at(0);
    return std::pair(red.low, red.high);
  };
  EXPECT_EQ(written(10.39L), std::pair(10.0L, 10.0L));
  EXPECT_EQ(written(10.41L), std::pair(10.0L, 11.0L));
  EXPECT_EQ(written(10.61L), std::pair(11.0L, 11.0L));
}

TEST(ImageFormats, EncodeColoursButNotAlphaAsSrgb) {
  const std::vector<Allowed> pixel =
      elements_written(format_named("sRGBA/UNORM_INT8"), colour_of(0.5L, 0, 1, 0.25L));
  EXPECT_THAT((std::array{pixel[0].value, pixel[1].value, pixel[2].value, pixel[3].value}),
              testing::ElementsAre(188, 0, 255, 64));
}

}  // namespace
}  // namespace clproof::driver::image
