#include <clproof/error.hpp>
#include "common/console.hpp"
#include "common/signals.hpp"
#include "core/base/text.hpp"
#include "fleet.hpp"
#include "mandelbrot/locations/location.hpp"
#include "mandelbrot/pictures/film.hpp"
#include "mandelbrot/rendering/scene.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <type_traits>

namespace clproof::fleet {
namespace {

using mandelbrot::BandSink;
using mandelbrot::Film;
using mandelbrot::ResolvedScene;

// Gives pieces 0 to `count` - 1 to members as they become free, and takes their results in order.
// The piece of a member that fails goes to another. Returns false if no member is left.
template <class Job>
bool distribute(Fleet& fleet, std::size_t count, const std::function<Job(std::size_t)>& job_for,
                const std::function<void(std::size_t, const typename Job::Result&)>& take) {
  std::set<std::size_t> requeued;
  std::map<int, std::size_t> piece_of_rank;
  std::map<std::size_t, typename Job::Result> finished;
  std::size_t next = 0;
  std::size_t taken = 0;
  const auto next_job = [&](const Member& member) -> std::optional<Job> {
    // The limit bounds the results that wait for an earlier piece.
    if (requeued.empty() && next >= std::min(count, taken + 3 * fleet.members.size()))
      return std::nullopt;
    return job_for(piece_of_rank[member.rank] =
                       requeued.empty() ? next++ : requeued.extract(requeued.begin()).value());
  };
  const auto on_end = [&](Member& member, std::optional<typename Job::Result> result) {
    if (!result) {
      requeued.insert(piece_of_rank[member.rank]);
      return;
    }
    finished[piece_of_rank[member.rank]] = *std::move(result);
    if (std::is_same_v<typename Job::Result, RenderedPiece>)
      member.pieces = member.pieces.value_or(0) + 1;
  };
  const auto take_finished = [&] {
    for (; finished.contains(taken); ++taken) take(taken, finished.extract(taken).mapped());
  };
  fleet.run<Job>({.next_job = next_job, .on_end = on_end, .tick = take_finished});
  return taken == count;
}

template <class T>
std::vector<T> values_in(const std::string& bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  bytes.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(T));
  return values;
}

bool distribute_bands(const ResolvedScene& scene, const RenderOutputs& outputs, bool verify,
                      const BandSink& sink, Fleet& fleet, ProgressLine& progress,
                      Verdict& verdict) {
  const View& view = scene.view;
  // Bands are whole tiles, so that a deep picture is the same as from one process. They are
  // small enough for each member to get several.
  constexpr std::uint32_t tile = 4;
  const auto max_rows =
      std::min<std::size_t>((1U << 22U) / view.width, view.height / 4 / fleet.members.size());
  const std::uint32_t rows = tile * std::max(static_cast<std::uint32_t>(max_rows) / tile, 1U);
  const std::size_t bands = (view.height + rows - 1) / rows;

  const auto job_for = [&](std::size_t band) {
    BandJob job{scene, outputs, verify};
    job.outputs.first_row = static_cast<std::uint32_t>(band * rows);
    job.outputs.rows = std::min(rows, view.height - job.outputs.first_row);
    return job;
  };
  return distribute<BandJob>(fleet, bands, job_for,
                             [&](std::size_t band, const RenderedPiece& piece) {
                               const RenderOutputs part = job_for(band).outputs;
                               sink({.first_row = part.first_row,
                                     .rows = std::min(rows, view.height - part.first_row),
                                     .counts = values_in<std::uint32_t>(piece.counts),
                                     .rgb = values_in<std::uint8_t>(piece.rgb_or_png),
                                     .exterior = values_in<Exterior>(piece.exterior)});
                               verdict += piece.verdict;
                               progress.update(band + 1, bands);
                             });
}

bool choose_colours(Film& film, Fleet& fleet) {
  std::vector<ColourScale> scales;
  const bool complete = distribute<ResolveJob>(
      fleet, film.key_count(),
      [&](std::size_t key) { return ResolveJob{film.key_frame(static_cast<std::uint32_t>(key))}; },
      [&](std::size_t /*key*/, const ResolvedScene& key) { scales.push_back(key.colour_scale); });
  if (complete) film.set_key_scales(scales);
  return complete;
}

bool distribute_frames(Film film, bool colours_follow, Fleet& fleet, ProgressLine& progress,
                       Verdict& verdict) {
  const FleetSettings& settings = fleet.settings;
  fleet.run_on_all<ResolveJob>(
      [&](const Member& /*member*/) {
        return ResolveJob{film.target.as_scene(), true};
      },
      [](Member& /*member*/, const ResolvedScene& /*scene*/) {});
  if (colours_follow && !choose_colours(film, fleet)) return false;
  const bool verify = settings.flags.verify;
  const std::vector<std::uint32_t> missing = frames_to_draw(film, verify, *settings.paths.files);
  return distribute<FrameJob>(
      fleet, missing.size(),
      [&](std::size_t frame) {
        return FrameJob{film.frame(missing[frame]), verify};
      },
      [&](std::size_t frame, const RenderedPiece& piece) {
        GuardedFile file(film.path(missing[frame]));
        file.write(piece.rgb_or_png);
        file.commit();
        verdict += piece.verdict;
        progress.update(frame + 1, missing.size());
      });
}

// Gives the code for its verdict, or nothing if the picture was not finished.
std::optional<Exit> draw(Fleet& fleet, Report& report) {
  const FleetSettings& settings = fleet.settings;
  mandelbrot::RequestedScene requested = settings.scene.request(settings.flags.quiet);
  const bool colours_follow = settings.frames > 0 && requested.let_colours_follow();
  const mandelbrot::PicturePaths paths = settings.paths.or_default(settings.frames > 0);
  mandelbrot::PictureFiles files(settings.frames > 0 ? beside_film(paths) : paths);

  fleet.assign_devices(mandelbrot::uses_fp64(requested.scene));
  ResolvedScene scene;
  // One device makes every choice, so that all draw the same picture.
  if (!distribute<ResolveJob>(
          fleet, 1, [&](std::size_t /*piece*/) { return ResolveJob{requested.scene}; },
          [&](std::size_t /*piece*/, const ResolvedScene& resolved) { scene = resolved; })) {
    return std::nullopt;
  }
  report.json["scene"] = parse_json<Json>(scene_to_json(scene));
  if (requested.period) report.json["period"] = *requested.period;
  for (Member& member : fleet.members) member.pieces = 0;

  ProgressLine progress("Rendering", settings.flags.quiet);
  Verdict verdict;
  bool complete = true;
  if (settings.frames > 0) {
    complete = distribute_frames({scene, requested.forced_precision, settings.frames, paths.png},
                                 colours_follow, fleet, progress, verdict);
  } else {
    write_picture(
        scene, files.sinks(),
        [&](const ResolvedScene& part, const RenderOutputs& outputs, const BandSink& sink) {
          complete = complete && distribute_bands(part, outputs, settings.flags.verify, sink, fleet,
                                                  progress, verdict);
          return mandelbrot::PictureOutcome{};
        });
  }
  if (!complete) return std::nullopt;
  files.commit(scene);
  progress.clear();
  for (const Member& member : fleet.members) {
    if (!member.is_healthy()) continue;
    report.info(
        fmt::format("{}: {}\n", label_of(member),
                    count_of(member.pieces.value_or(0), settings.frames > 0 ? "frame" : "band")));
  }
  report.info(fmt::format("Wrote {}\n", printable(paths.named().front().string())));
  return report.add_verdict(verdict, "pixel");
}

}  // namespace

Exit run_mandelbrot(Fleet& fleet, Report& report) {
  const std::optional<Exit> finished = draw(fleet, report);
  fleet.ping_ranks();
  // A picture is left unfinished only if every member has a fault, and those give the code.
  return fleet.finish(report, finished.value_or(Exit::done), finished.has_value());
}

}  // namespace clproof::fleet
