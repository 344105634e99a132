#include <clproof/clproof.hpp>
#include "mandelbrot/rendering/scene.hpp"
#include "mandelbrot/rendering/verify.hpp"

#include <gtest/gtest.h>

#include <thread>

namespace clproof::mandelbrot {
namespace {

Scene small_scene(const std::string& size, std::uint32_t max_iterations) {
  return {.view = {"-0.743643887037158704752", "0.131825904205311970493", size, 61, 23},
          .max_iterations = max_iterations};
}

TEST(Renderer, OneRendererServesScenesOfEveryPrecisionInTurn) {
  Renderer renderer;
  for (const auto& [size, precision] :
       {std::pair("0.5", Precision::float32), std::pair("1e-15", Precision::deep),
        std::pair("1e-7", Precision::float64), std::pair("1e-17", Precision::deep)}) {
    // Around i there is detail at every scale, and orbits are short.
    const Scene scene = renderer.resolve({.view = {"0", "1", size, 31, 9}, .max_iterations = 600});
    EXPECT_EQ(scene.precision, precision);
    const Verdict verdict =
        verify_picture(with_defaults(scene), {default_device()}, renderer.render(scene));
    EXPECT_TRUE(verdict.passed()) << verdict.worst;
    EXPECT_GT(verdict.checked, 200);
  }
}

TEST(Renderer, TheVerifierSeesOneWrongCountColourOrDistance) {
  Renderer renderer;
  const Scene scene = renderer.resolve(small_scene("0.5", 100));
  const auto wrong_after = [&](const std::function<void(Band&)>& damage) {
    Band band = renderer.render(scene, {.exterior = true});
    damage(band);
    return verify_picture(with_defaults(scene), {default_device()}, band).wrong;
  };
  EXPECT_EQ(wrong_after([](Band& band) { --band.counts.back(); }), 1);
  EXPECT_EQ(wrong_after([](Band& band) { band.rgb[0] ^= 8U; }), 1);
  const auto outside = [](Band& band) -> Exterior& {
    return *std::max_element(band.exterior.begin(), band.exterior.end(),
                             [](auto a, auto b) { return a.distance() < b.distance(); });
  };
  EXPECT_EQ(wrong_after([](Band& /*band*/) {}), 0);
  EXPECT_EQ(
      wrong_after([&](Band& band) { outside(band).distance_x += outside(band).distance() / 80; }),
      1);
  EXPECT_EQ(wrong_after([&](Band& band) { outside(band).distance_y = NAN; }), 1);
  EXPECT_EQ(wrong_after([&](Band& band) { outside(band).smoothing += 0.05F; }), 1);
  EXPECT_EQ(wrong_after([&](Band& band) { outside(band).phase += 0.05F; }), 1);
}

TEST(Renderer, RecolouringGivesWhatRenderingDoes) {
  Renderer renderer;
  for (const char* size : {"0.5", "1e-17"}) {
    // The shallow picture takes more than one band, and more than one launch for each.
    const bool shallow = size[0] == '0';
    Scene scene = small_scene(size, shallow ? 600 : 9001);
    scene.view.height = shallow ? 300 : 9;
    scene.antialias = shallow ? 2 : 1;
    scene.shading = Shading::both;
    const Band band = renderer.render(scene, {.recolourable = true});
    EXPECT_EQ(band.rgb, renderer.render(scene).rgb);
    for (const Shading shading : {Shading::slope, Shading::none}) {
      scene.shading = shading;
      EXPECT_EQ(renderer.recolour(scene, band), renderer.render(scene).rgb);
      scene.colours = {0xff8000, 0x0040ff, 0xffffff};
      scene.colour_scale.reset();
    }
    EXPECT_THROW(renderer.recolour(scene, renderer.render(scene)), InputError);
  }
}

TEST(Renderer, CanBeCancelledInsideAPixelAndUsedAgain) {
  Renderer renderer;
  // On the real axis an orbit is chaotic, so no shortcut ends it.
  Scene endless{.view = {"-1.9", "0", "1e-6", 4096, 1}, .max_iterations = UINT32_MAX};
  endless.view.y = "-1.220703125e-10";
  renderer.prepare(endless);
  std::stop_source stop;
  const std::jthread canceller([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    stop.request_stop();
  });
  EXPECT_THROW(renderer.render(endless, RenderOutputs{}, {stop.get_token()}), Cancelled);
  endless.max_iterations = 5;
  EXPECT_EQ(renderer.render(endless).counts, std::vector<std::uint32_t>(4096, 5));
}

TEST(Geometry, HoldsPicturesOfOverFourBillionPixels) {
  const Geometry geometry({"0", "0", "7", 70'000, 70'000});
  EXPECT_EQ(geometry.point(69'999, 69'999).x, mpq_class(34'999, 10'000));
  EXPECT_EQ(geometry.axis_terms<double>().rows.back(), -3.4999);
}

}  // namespace
}  // namespace clproof::mandelbrot
