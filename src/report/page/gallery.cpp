#include "report/page/gallery.hpp"

#include "harness/bench/jobs.hpp"
#include "harness/workers/isolated_worker.hpp"
#include "harness/workers/server.hpp"
#include "mandelbrot/pictures/picture_job.hpp"
#include "mandelbrot/rendering/scene.hpp"

#include <fmt/core.h>

#include <array>

namespace clproof {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Picture, png, kernel_seconds, verdict)

namespace {

struct PictureJob {
  static constexpr const char* name = "gallery picture";
  using Result = Picture;

  BenchmarkTarget target;
  std::size_t index = 0;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PictureJob, target, index)

std::array<Scene, 3> gallery_scenes() {
  const auto scene_at = [](View view, std::uint32_t max_iterations, Precision precision,
                           const char* palette) {
    view.width = 384;
    view.height = 256;
    return Scene{.view = std::move(view),
                 .max_iterations = max_iterations,
                 .precision = precision,
                 .antialias = 2,
                 .palette = palette,
                 .colour_scale = std::nullopt};
  };
  return {scene_at({"-0.7", "0", "3.6"}, 256, Precision::float32, "ocean"),
          scene_at({"-0.743643887037151", "0.13182590420533", "3e-5"}, 2048, Precision::float64,
                   "ember"),
          scene_at({"0", "1", "1e-400"}, 2000, Precision::deep, "aurora")};
}

}  // namespace

std::vector<Picture> draw_gallery(const std::vector<std::string>& worker_command,
                                  const Device& device, const BuildOptions& build, double timeout) {
  IsolatedWorker worker(worker_command);
  std::vector<Picture> pictures;
  PictureJob job{BenchmarkTarget::of(device, build, 1)};
  for (const Scene& scene : gallery_scenes()) {
    if (device.info().fp64 || !mandelbrot::uses_fp64(scene)) {
      const Reply reply = worker.call(job, {timeout, timeout});
      if (!reply.result) require_device_fault(reply.fault);
      pictures.push_back(
          reply.result.value_or(Picture{.verdict = Verdict::of(false, reply.fault.detail)}));
      pictures.back().caption = fmt::format("Width {}, in {} precision", scene.view.size,
                                            mandelbrot::name_of(scene.precision));
    }
    ++job.index;
  }
  return pictures;
}

void serve_gallery(Server& server) {
  server.handle<PictureJob>([&server](const PictureJob& job) {
    mandelbrot::RenderEngine renderer({server.context(job.target.device).device()},
                                      job.target.build());
    Picture picture;
    const mandelbrot::PictureOutcome outcome =
        write_picture(renderer.resolve(gallery_scenes().at(job.index)),
                      {.png = [&](std::string_view bytes) { picture.png += bytes; }},
                      rendered_by(renderer, {.verify = true}));
    picture.kernel_seconds = outcome.time.device.kernel;
    picture.verdict = outcome.verdict;
    return picture;
  });
}

}  // namespace clproof
