#include "page/gallery.hpp"

#include "mandelbrot/limits.hpp"
#include "pictures/picture_job.hpp"

#include <fmt/core.h>

namespace clproof {

std::vector<Picture> draw_gallery(const BenchmarkContext& bench) {
  const auto scene_at = [](View view, std::uint32_t cap, Precision precision, const char* palette) {
    view.width = 384;
    view.height = 256;
    return Scene{.view = std::move(view),
                 .max_iterations = cap,
                 .precision = precision,
                 .antialias = 2,
                 .palette = palette,
                 .colour_scale = std::nullopt};
  };
  Renderer renderer({bench.context.device()}, bench.build);
  std::vector<Picture> pictures;
  for (const Scene& asked : {scene_at({"-0.7", "0", "3.6"}, 256, Precision::float32, "ocean"),
                             scene_at({"-0.743643887037151", "0.13182590420533", "3e-5"}, 2048,
                                      Precision::float64, "ember"),
                             scene_at({"0", "1", "1e-400"}, 2000, Precision::deep, "aurora")}) {
    if (asked.precision != Precision::float32 && !bench.device().fp64) continue;
    const Scene scene = renderer.resolve(asked);
    Picture& picture = pictures.emplace_back(Picture{
        fmt::format("Width {}, in {} precision", scene.view.size, name_of(scene.precision))});
    const PictureOutcome outcome =
        write_picture(scene, {.png = [&](std::string_view bytes) { picture.png += bytes; }},
                      rendered_by(renderer, {.verify = true}));
    picture.kernel_seconds = outcome.time.device.kernel;
    picture.verdict = outcome.verdict;
  }
  return pictures;
}

}  // namespace clproof
