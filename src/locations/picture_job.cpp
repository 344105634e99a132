#include "locations/picture_job.hpp"

#include "io/npy.hpp"
#include "io/png.hpp"
#include "locations/scene_json.hpp"
#include "mandelbrot/verify.hpp"

#include <algorithm>
#include <optional>

namespace clproof {

namespace {

bool has_escapes(const Band& band, const Scene& scene) {
  return std::any_of(band.rgb.begin(), band.rgb.end(), [](auto level) { return level > 0; }) ||
         std::any_of(band.counts.begin(), band.counts.end(),
                     [&](auto count) { return count < scene.max_iterations; });
}

}  // namespace

PictureOutcome draw_picture(Renderer& renderer, const Scene& scene, const PictureRequest& request,
                            const Control& control) {
  // Counts are those of the pixels' own points, which are not among an antialiased pixel's samples.
  if (request.counts != nullptr && scene.antialias > 1) {
    Scene plain = scene;
    plain.antialias = 1;
    PictureRequest part = request;
    part.png = nullptr;
    PictureOutcome counted = draw_picture(renderer, plain, part, control);
    if (request.png == nullptr) return counted;
    part = request;
    part.counts = nullptr;
    PictureOutcome drawn = draw_picture(renderer, scene, part, control);
    drawn.verdict += counted.verdict;
    return drawn;
  }

  RenderOutputs outputs{.counts = request.counts != nullptr, .rgb = request.png != nullptr};
  PictureOutcome outcome;
  if (request.timed_passes > 0) {
    outcome.time = time_passes(request.timed_passes, [&] {
      return renderer.render(scene, [](const Band& /*band*/) {}, outputs, {control.stop}).time;
    });
  }

  std::optional<PngWriter> png;
  std::optional<PictureVerifier> verifier;
  if (request.png != nullptr) {
    png.emplace([&](std::string_view bytes) { request.png->write(bytes); }, scene.view.width,
                scene.view.height, scene_keyword, scene_to_json(scene));
  }
  if (request.counts != nullptr)
    write_npy_header(*request.counts, scene.view.height, scene.view.width);
  if (request.verify) verifier.emplace(scene);
  outputs.counts |= request.verify;
  outputs.totals = request.count_iterations;
  const auto deliver = [&](const Band& band) {
    if (png) png->write(band.rgb);
    if (request.counts != nullptr) write_npy_values(*request.counts, band.counts);
    if (verifier) verifier->check(band);
    outcome.shows_anything = outcome.shows_anything || has_escapes(band, scene);
  };
  const Stopwatch stopwatch;
  const RenderReport report = renderer.render(scene, deliver, outputs, control);
  if (request.timed_passes == 0) outcome.time = {stopwatch.seconds(), report.time};
  outcome.iterations = report.iterations;
  outcome.longest_launch = report.longest_launch;
  if (verifier) outcome.verdict = verifier->finish();
  for (OutputFile* file : {request.png, request.counts}) {
    if (file != nullptr) file->flush();
  }
  return outcome;
}

}  // namespace clproof
