#include <clproof/clproof.hpp>
#include "core/base/output_file.hpp"
#include "core/base/temporary_folder.hpp"
#include "mandelbrot/locations/location.hpp"
#include "mandelbrot/locations/scene_settings.hpp"
#include "mandelbrot/rendering/scene.hpp"

#include <gmock/gmock.h>
#include <zlib.h>

#include <cmath>
#include <filesystem>
#include <string>
#include <vector>

namespace clproof::mandelbrot {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

const std::string kfr = "Re: -0.75\r\nIm: 0.25\r\nZoom: 2.00e000\r\nIterations: 90\r\n";
const std::string toml =
    "[location]\nreal = \"\"\"\\\n-0.7\\\n5\"\"\"\nimag = \"0.25\"\nzoom = "
    "\"2\"\n[bailout]\niterations = 90\n";
const std::string rust = "real = \"-0.75\"\nimag = \"0.25\"\nzoom = \"2E0\"\niterations = 90\n";
const std::string hybrid = "UseHybridFormula: 1\nHybridFormula: 0/1|0,0,0,0,2,1,0;0,0,0,0,0,0,0;0";
// With those of `kfr`, these are the ten keys that release 0.1 wrote.
const std::string first_release_keys =
    "Power: 2\nFractalType: 0\nRotateAngle: 30\nStretchAngle: 40\nStretchAmount: 1\nImagPointsUp: "
    "1\n";
const std::string kfr_colours = "Colors: 0,128,255,200,20,10,255,255,255,\r\n";
const std::vector<std::uint32_t> same_colours{0xff8000, 0x0a14c8, 0xffffff};

std::string with(std::string text, const std::string& old, const std::string& replacement) {
  return text.replace(text.find(old), old.size(), replacement);
}

std::string repeated(const std::string& text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

std::string chunk(const std::string& type, const std::string& content) {
  const auto big_endian = [](std::size_t value) {
    return std::string{static_cast<char>(value >> 24U), static_cast<char>(value >> 16U),
                       static_cast<char>(value >> 8U), static_cast<char>(value)};
  };
  const std::string body = type + content;
  return big_endian(content.size()) + body +
         big_endian(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

// A PNG of one pixel from another program, with `after` following its pixel data.
std::string foreign_png(const std::string& after = "", std::size_t pixel_bytes = 0) {
  return std::string(png_signature) + chunk("IHDR", "\0\0\0\1\0\0\0\1\x08\x02\0\0\0"s) +
         chunk("IDAT", "\x78\x01") + chunk("IDAT", std::string(pixel_bytes, '\0')) + after +
         chunk("IEND", "");
}

std::string compressed(const std::string& text) {
  uLongf size = compressBound(text.size());
  std::string bytes(size, '\0');
  compress(reinterpret_cast<Bytef*>(bytes.data()), &size,
           reinterpret_cast<const Bytef*>(text.data()), text.size());
  return bytes.substr(0, size);
}

class Locations : public testing::Test {
 protected:
  std::filesystem::path file(const std::string& name, const std::string& text) const {
    write_file(folder_.path() / name, text);
    return folder_.path() / name;
  }

  /// The settings for a picture of 60 x 20 of a new file.
  SceneSettings at(const std::string& name, const std::string& text) const {
    return {.location = file(name, text), .width = 60, .height = 20};
  }

  Scene scene_in(const std::string& name, const std::string& text) const {
    return request_scene(at(name, text)).scene;
  }

  std::filesystem::path own_png(const ResolvedScene& scene) const {
    return file("own.png", foreign_png(chunk("tEXt", "clproof\0"s + scene_to_json(scene))));
  }

  TemporaryFolder folder_;
};

struct Refusal {
  std::string name;
  std::string text;
  std::string cause;
};

TEST_F(Locations, EachFormatGivesItsView) {
  struct Row {
    std::string name;
    std::string text;
    bool flipped = false;
    double rotation = 0;
    double stretch = 1;
    double stretch_angle = 0;
  };
  const std::vector<Row> rows{
      {"a.kfr", kfr, true},
      {"a.KFR", "\xef\xbb\xbf" + kfr + "ImagPointsUp: 1\nRatio: 360.000000\nRotate: 0\n"},
      {"a.kfr", "Re: -7.\n5 0\nE-1\nIm: 0.25\nZoom: 0.2\n0e1\nIterations: 90", true},
      {"a.f3.toml", toml},
      {"a.f3.toml", "transform.reflect = true\n" + toml, true},
      {"a.f3.toml", toml + "[transform]\nrotate = 30\n[[formula]]\npower = 2\n", false, 30},
      {"a.f3.toml", "transform.stretch_amount = 100\n" + toml, false, 0, 2},
      {"a.kfr", kfr + "ImagPointsUp: 1\nStretchAmount: 1\nStretchAngle: 45\n", false, 0, 2, -45},
      {"a.kfr", kfr + "ImagPointsUp: 1\nRotateAngle: 30\n", false, -30},
      {"a.kfr", kfr + "RotateAngle: 30\n", true, 30},
      {"a.kfr", kfr + first_release_keys, false, 30, 2, 10},
      {"a.kfr", kfr + first_release_keys + "Smooth: 1", false, -30, 2, -10},
      {"a.kfr", kfr + "Power: 3\n" + hybrid + "/2|0,0,0,0,2,1,0;0,0,0,0,0,0,0;1", true},
      {"a.kfr", kfr + "Colors: 255,0,0,0,255", true},
      {"a.toml", rust + "rotate = 30", true, 30}};
  for (const Row& row : rows) {
    Scene scene = scene_in(row.name, row.text);
    scene.view.x = exact_decimal(parse_decimal(scene.view.x, ""));
    const View expected{"-0.75",           "0.25",      "6", 60, 20, row.flipped, row.stretch,
                        row.stretch_angle, row.rotation};
    EXPECT_TRUE(scene.view == expected) << row.text;
    EXPECT_EQ(scene.max_iterations, 90U) << row.text;
    EXPECT_FALSE(scene.colour_scale) << row.text;
  }
}

TEST_F(Locations, WhatCannotBeDrawnIsRefusedByName) {
  const std::vector<Refusal> refusals{
      {"a.kfr", kfr + "FractalType: 1\n", "Burning Ship"},
      {"a.kfr", kfr + "Power: 3\n", "Power is 3"},
      {"a.kfr", kfr + "Power: 2\nPower: 3\n", "Power a second value"},
      {"a.f3.toml", with(toml, "imag", "im"), "'im'"},
      {"a.kfr", with(kfr, "Zoom", "Zom"), "Zoom"},
      {"a.kfr", with(kfr, "2.00e000", "0"), "above 0"},
      {"a.f3.toml", toml + "[[formula]]\nabs_x = true\n", "abs_x"},
      {"a.f3.toml", toml + "[[formula]]\npower = 4\n", "power = 4"},
      {"a.f3.toml", "location.real = 0.1\n", "in quotes"},
      {"a.f3.toml", "[location\n", "line 1"},
      {"a.kfr", kfr + with(hybrid, "|0,0", "|1,1"), "HybridFormula"},
      {"a.kfr", kfr + hybrid + "|0,0,0,0,2,1,0;0,0,0,0,0,0,0;0", "HybridFormula"},
      {"a.toml", rust + "fractal_type = \"burningship\"", "burningship"},
      {"a.toml", with(rust, "imag", "im"), "no imag"},
      {"a.txt", kfr, ".kfr"},
      {"a.png", foreign_png(), "no view"},
      {"a.png", foreign_png().substr(0, 30), "damaged"}};
  for (const Refusal& row : refusals) {
    EXPECT_THAT([&] { scene_in(row.name, row.text); },
                ThrowsMessage<InputError>(HasSubstr(row.cause)));
  }
}

TEST_F(Locations, ASavedLocationReadsBack) {
  ResolvedScene saved{.view = {"-0." + std::string(60, '7'), "0.25", "6", 60, 20, false, 4, 10, 40},
                      .max_iterations = 90};
  EXPECT_THAT(kalles_text(saved), HasSubstr("RotateAngle: -40\r\nStretchAngle: -50\r\n"));
  for (const bool flipped : {false, true}) {
    saved.view.flipped = flipped;
    for (const char* name : {"a.kfr", "a.f3.toml"})
      EXPECT_EQ(scene_to_json(with_defaults(scene_in(name, location_text(name, saved)))),
                scene_to_json(saved));
  }
}

TEST_F(Locations, TextAfterThePixelsOfAPngIsRead) {
  const ResolvedScene saved{.view = {"-0.75", "0.25", "6", 60, 20}, .max_iterations = 90};
  const std::string own = chunk("zTXt", "clproof\0\0"s + compressed(scene_to_json(saved)));
  for (const std::size_t bytes : {0, 5'000'000}) {
    EXPECT_TRUE(scene_in("a.png", foreign_png(own, bytes)) == saved.as_scene());
    EXPECT_TRUE(scene_in("a.png", foreign_png(chunk("tEXt", "Comment\0"s + kfr), bytes)) ==
                scene_in("a.kfr", kfr));
  }
}

TEST_F(Locations, SettingsOverrideTheFile) {
  SceneSettings settings = at("a.kfr", kfr);
  settings.changes = {[](Scene& scene) { scene.view.x = "0.1"; }};
  const Scene scene = request_scene(settings).scene;
  EXPECT_EQ(scene.view.x, "0.1");
  EXPECT_EQ(scene.view.y, "0.25");
}

TEST_F(Locations, APngKeepsItsShapeAndScaleButItsPrecisionOnlyForItsOwnView) {
  const ResolvedScene saved{.view = {"0", "1", "1e-30", 70, 30},
                            .precision = Precision::deep_float32};
  EXPECT_TRUE(request_scene({.location = own_png(saved)}).scene == saved.as_scene());
  Scene larger = saved.as_scene();
  larger.view.width = 700;
  larger.view.height = 300;
  larger.precision = Precision::automatic;
  EXPECT_TRUE(request_scene({.location = own_png(saved), .width = 700}).scene == larger);
  EXPECT_TRUE(request_scene({.location = own_png(saved), .height = 300}).scene == larger);
}

TEST_F(Locations, WithNoFileOnlyAShallowViewInTheClassicPaletteHasAFixedScale) {
  const auto scale_at = [](const char* size, const char* palette) {
    const auto zoom = [size](Scene& scene) { scene.view = {"0", "1", size, 64, 36}; };
    return request_scene({.palette = palette, .changes = {zoom}}).scene.colour_scale;
  };
  EXPECT_TRUE(scale_at("4", "classic") == ColourScale{});
  EXPECT_TRUE(scale_at("1e-10", "classic") == ColourScale{});
  EXPECT_FALSE(scale_at("1e-30", "classic"));
  EXPECT_FALSE(scale_at("4", "ocean"));
}

TEST_F(Locations, AKfrHasItsOwnColoursAndShadingUntilAPaletteIsNamed) {
  SceneSettings settings =
      at("a.kfr", kfr + kfr_colours + "ColorMethod: 7\nSlopes: 1\nSlopeAngle: 30\n");
  const RequestedScene own = request_scene(settings);
  EXPECT_EQ(own.scene.colours, same_colours);
  EXPECT_EQ(own.scene.shading, Shading::both);
  EXPECT_EQ(own.scene.light_angle, 150);
  EXPECT_FALSE(own.unused_colours);
  settings.palette = "ocean";
  const Scene named = request_scene(settings).scene;
  EXPECT_EQ(named.palette, "ocean");
  EXPECT_TRUE(named.colours.empty());
  EXPECT_EQ(named.shading, Shading::none);
  EXPECT_TRUE(scene_in("a.kfr", kalles_text(with_defaults(own.scene))) == own.scene);
}

TEST_F(Locations, EachPaletteFileGivesItsColours) {
  const std::vector<std::pair<std::string, std::string>> files{
      {"a.map", "255 128 0\n10 20 200\n255 255 255\n"},
      {"a.MAP", "255 128   0  caf\x82, 1 2\r\n\r\n 10\t20 200;blue\r\n255 255 255\r\n\x1a\x1a"},
      {"a.map", "\xef\xbb\xbf# warm\n255,128,0\r010 020 200\n255 255 255"},
      {"a.kfp", "IterDiv: 0.1\r\n" + kfr_colours},
      {"a.kfp", "Colors: 0,128,2\n55,200,20\n,10, 255,255,255\nSmooth: 1"},
      {"a.kfr", kfr + kfr_colours}};
  for (const auto& [name, text] : files)
    EXPECT_EQ(request_scene({.palette = file(name, text)}).scene.colours, same_colours) << text;
}

TEST_F(Locations, ABadPaletteIsRefusedByItsCause) {
  const std::vector<Refusal> refusals{{"a.map", "1 2 3\n4 5\n", "line 2"},
                                      {"a.map", "1 2 256\n", "0 to 255"},
                                      {"a.map", "\n", "no colours"},
                                      {"a.map", repeated("1 2 3\n", 4097), "limit is 4096"},
                                      {"a.kfp", "Colors: 1,2,3,4\n", "three for each"},
                                      {"a.kfp", "Colors: 1,2,-3\n", "0 to 255"},
                                      {"a.kfr", kfr, "Colors"},
                                      {"a.ugr", "", ".map"}};
  for (const Refusal& row : refusals) {
    EXPECT_THAT([&] { request_scene({.palette = file(row.name, row.text)}); },
                ThrowsMessage<InputError>(HasSubstr(row.cause)));
  }
}

TEST(ColourScales, OnlyALogarithmicOneTakesFractionsAndAllAreStoredExactly) {
  for (const ColourScale bad :
       {ColourScale{false, 0.5}, ColourScale{false, 0, 2.5}, ColourScale{false, 0, 2, 0.5},
        ColourScale{true, -1}, ColourScale{true, 0x1p32}, ColourScale{true, 0, 0.5},
        ColourScale{true, 0, NAN}})
    EXPECT_THROW(validate({.colour_scale = bad}), InputError) << bad.start << ' ' << bad.period;
  const ResolvedScene scene{.colour_scale = {true, 4'000'000'000.1, 3.7, 0.3F}};
  EXPECT_NO_THROW(validate(scene.as_scene()));
  EXPECT_TRUE(scene_from_json(scene_to_json(scene)) == scene.as_scene());
}

}  // namespace
}  // namespace clproof::mandelbrot
