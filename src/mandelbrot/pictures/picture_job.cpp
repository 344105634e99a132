#include "mandelbrot/pictures/picture_job.hpp"

#include "core/base/lists.hpp"
#include "core/formats/npy.hpp"
#include "mandelbrot/pictures/png_writer.hpp"
#include "mandelbrot/rendering/verify.hpp"

namespace clproof::mandelbrot {
namespace {

bool has_escapes(const Band& band, const ResolvedScene& scene) {
  return std::ranges::any_of(band.rgb, [](auto level) { return level > 0; }) ||
         std::ranges::any_of(band.counts, [&](auto count) { return count < scene.max_iterations; });
}

void write_distances(const ByteSink& sink, const Band& band) {
  const std::vector<float> distances = transformed(band.exterior, &Exterior::distance);
  write_npy_values(sink, std::as_bytes(std::span(distances)));
}

}  // namespace

PictureOutcome& PictureOutcome::operator+=(const PictureOutcome& other) {
  time += other.time;
  timing_seconds += other.timing_seconds;
  stages += other.stages;
  iterations += other.iterations;
  longest_launch = std::max(longest_launch, other.longest_launch);
  verdict += other.verdict;
  shows_anything |= other.shows_anything;
  return *this;
}

BandSource rendered_by(RenderEngine& renderer, const RenderRequest& request,
                       const Control& control) {
  return [&renderer, request, control](const ResolvedScene& scene, RenderOutputs outputs,
                                       const BandSink& sink) {
    PictureOutcome outcome;
    if (request.timed_passes > 0) {
      const Stopwatch passes;
      outcome.time = time_passes(request.timed_passes, [&] {
        return renderer.render(scene, [](const Band& /*band*/) {}, outputs, {control.stop}).time;
      });
      outcome.timing_seconds = passes.seconds();
    }
    std::optional<PictureVerifier> verifier;
    if (request.verify) verifier.emplace(scene, renderer.devices(), outputs.exterior);
    outputs.counts |= request.verify;
    outputs.totals = request.count_iterations;
    const auto deliver = [&](const Band& band) {
      sink(band);
      if (verifier) outcome.stages.time(Stage::verifying, [&] { verifier->check(band); });
      outcome.shows_anything = outcome.shows_anything || has_escapes(band, scene);
    };
    const Stopwatch stopwatch;
    const RenderReport report = renderer.render(scene, deliver, outputs, control);
    if (request.timed_passes == 0) outcome.time = {stopwatch.seconds(), report.time};
    outcome.iterations = report.iterations;
    outcome.longest_launch = report.longest_launch;
    if (verifier)
      outcome.verdict = outcome.stages.time(Stage::verifying, [&] { return verifier->finish(); });
    return outcome;
  };
}

PictureOutcome PictureWriter::draw(const ResolvedScene& scene, const PictureSinks& sinks,
                                   const BandSource& source) {
  // The arrays are of the pixels' own points, which are not among an antialiased pixel's samples.
  if ((sinks.counts || sinks.distances) && scene.antialias > 1) {
    ResolvedScene plain = scene;
    plain.antialias = 1;
    PictureOutcome counted =
        draw(plain, {.counts = sinks.counts, .distances = sinks.distances}, source);
    if (!sinks.png && sinks.exr == nullptr) return counted;
    PictureOutcome drawn = draw(scene, {.png = sinks.png, .exr = sinks.exr}, source);
    drawn.timing_seconds += counted.timing_seconds;
    drawn.stages += counted.stages;
    drawn.verdict += counted.verdict;
    return drawn;
  }

  const View& view = scene.view;
  const BandSink png = sinks.png ? png_writer(pipeline_, stages_, sinks.png, scene) : BandSink();
  if (sinks.counts) write_npy_header(sinks.counts, ScalarType::uint32, {view.height, view.width});
  if (sinks.distances)
    write_npy_header(sinks.distances, ScalarType::float32, {view.height, view.width});
  const BandSink exr = sinks.exr == nullptr ? BandSink() : exr_writer(*sinks.exr, scene);
  StageTimes stages;
  const auto write = [&](const Band& band) {
    if (png) png(band);
    if (exr) stages.time(Stage::encoding, [&] { exr(band); });
    if (!sinks.counts && !sinks.distances) return;
    stages.time(Stage::writing, [&] {
      if (sinks.counts) write_npy_values(sinks.counts, std::as_bytes(std::span(band.counts)));
      if (sinks.distances) write_distances(sinks.distances, band);
    });
  };
  const RenderOutputs outputs{
      .counts = sinks.counts || exr || !png, .rgb = png || exr, .exterior = sinks.distances || exr};
  PictureOutcome outcome = source(scene, outputs, write);
  outcome.stages += stages;
  return outcome;
}

StageTimes PictureWriter::finish() {
  pipeline_.finish();
  return stages_;
}

PictureOutcome write_picture(const ResolvedScene& scene, const PictureSinks& sinks,
                             const BandSource& source) {
  PictureWriter writer;
  PictureOutcome outcome = writer.draw(scene, sinks, source);
  outcome.stages += writer.finish();
  return outcome;
}

}  // namespace clproof::mandelbrot
