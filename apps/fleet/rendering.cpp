#include <clproof/error.hpp>
#include "commands.hpp"
#include "common/console.hpp"
#include "common/signals.hpp"
#include "core/base/text.hpp"
#include "mandelbrot/locations/scene_json.hpp"
#include "mandelbrot/pictures/film.hpp"
#include "mandelbrot/rendering/limits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>

namespace clproof::mandelbrot {
namespace {

// Gives pieces 0 to `count` - 1 to members as they become free, and takes their replies in order.
// The piece of a member that fails goes to another. Gives false if none is left.
template <class Job>
bool distribute(std::vector<Member>& members, std::size_t count,
                const std::function<Job(std::size_t)>& job_for,
                const std::function<void(std::size_t, const typename Job::Result&)>& take) {
  std::set<std::size_t> requeued;
  std::map<Member*, std::size_t> working;
  std::map<std::size_t, typename Job::Result> finished;
  std::size_t next = 0;
  for (std::size_t taken = 0; taken < count;) {
    for (Member& member : members) {
      if (working.contains(&member)) {
        auto result = member.poll<Job>();
        if (!member.is_sound()) requeued.insert(working.extract(&member).mapped());
        if (!result) continue;
        member.results["pieces"] = member.results.value("pieces", 0) + 1;
        finished[working.extract(&member).mapped()] = *std::move(result);
      }
      const bool may_start = next < std::min(count, taken + 3 * members.size());
      if (!member.is_sound() || (requeued.empty() && !may_start)) continue;
      working[&member] = requeued.empty() ? next++ : requeued.extract(requeued.begin()).value();
      member.send(job_for(working[&member]));
    }
    if (std::none_of(members.begin(), members.end(), std::mem_fn(&Member::is_sound))) return false;
    if (!finished.contains(taken)) {
      doze();
      continue;
    }
    take(taken, finished.extract(taken).mapped());
    ++taken;
  }
  return true;
}

template <class T>
std::vector<T> values_in(const std::string& bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  bytes.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(T));
  return values;
}

bool distribute_bands(const ResolvedScene& scene, const RenderOutputs& outputs, bool verify,
                      const BandSink& sink, std::vector<Member>& members, ProgressLine& progress,
                      Verdict& verdict) {
  const View& view = scene.view;
  // Bands are whole tiles, so that a deep picture is the same as from one process. They are
  // small enough for each member to get several.
  constexpr std::uint32_t tile = 4;
  const auto rows = static_cast<std::uint32_t>(
      tile *
      std::max<std::size_t>(
          std::min<std::size_t>((1U << 22U) / view.width, view.height / 4 / members.size()) / tile,
          1));
  const std::size_t bands = (view.height + rows - 1) / rows;

  const auto job_for = [&](std::size_t band) {
    BandJob job{scene, outputs, verify};
    job.outputs.first_row = static_cast<std::uint32_t>(band * rows);
    job.outputs.rows = std::min(rows, view.height - job.outputs.first_row);
    return job;
  };
  return distribute<BandJob>(members, bands, job_for,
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

bool choose_colours(Film& film, std::vector<Member>& members) {
  std::vector<ColourScale> scales;
  const bool complete = distribute<ResolveJob>(
      members, film.key_count(),
      [&](std::size_t key) { return ResolveJob{film.key_frame(static_cast<std::uint32_t>(key))}; },
      [&](std::size_t /*key*/, const ResolvedScene& key) { scales.push_back(key.colour_scale); });
  if (complete) film.set_key_scales(scales);
  for (Member& member : members) member.results["pieces"] = 0;
  return complete;
}

bool distribute_frames(Film film, bool colours_follow, const FleetSettings& settings,
                       std::vector<Member>& members, ProgressLine& progress, Verdict& verdict) {
  ask_all<ResolveJob>(
      members,
      [&](const Member& /*member*/) {
        return ResolveJob{film.target.as_scene(), true};
      },
      [](Member& /*member*/, const ResolvedScene& /*scene*/) {});
  if (colours_follow && !choose_colours(film, members)) return false;
  const bool verify = settings.flags.verify;
  const std::vector<std::uint32_t> missing = frames_to_draw(film, verify, *settings.paths.files);
  return distribute<FrameJob>(
      members, missing.size(),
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
  std::vector<Member>& members = fleet.members;
  RequestedScene requested = settings.scene.request(settings.flags.quiet);
  const bool colours_follow = settings.frames > 0 && requested.let_colours_follow();
  const PicturePaths paths = settings.paths.or_default(settings.frames > 0);
  PictureFiles files(settings.frames > 0 ? beside_film(paths) : paths);

  fleet.introduce(uses_fp64(requested.scene));
  ResolvedScene scene;
  // One device makes every choice, so that all draw the same picture.
  if (!distribute<ResolveJob>(
          members, 1, [&](std::size_t /*piece*/) { return ResolveJob{requested.scene}; },
          [&](std::size_t /*piece*/, const ResolvedScene& resolved) { scene = resolved; })) {
    return std::nullopt;
  }
  report.json["scene"] = Json::parse(scene_to_json(scene));
  if (requested.period) report.json["period"] = *requested.period;
  for (Member& member : members) member.results["pieces"] = 0;

  ProgressLine progress("Rendering", settings.flags.quiet);
  Verdict verdict;
  bool complete = true;
  if (settings.frames > 0) {
    complete = distribute_frames({scene, requested.forced_precision, settings.frames, paths.png},
                                 colours_follow, settings, members, progress, verdict);
  } else {
    write_picture(
        scene, files.sinks(),
        [&](const ResolvedScene& part, const RenderOutputs& outputs, const BandSink& sink) {
          complete = complete && distribute_bands(part, outputs, settings.flags.verify, sink,
                                                  members, progress, verdict);
          return PictureOutcome{};
        });
  }
  if (!complete) return std::nullopt;
  files.commit(scene);
  progress.clear();
  for (const Member& member : members) {
    if (!member.is_sound()) continue;
    report.info(
        fmt::format("{}: {}\n", member.label(),
                    count_of(member.results["pieces"], settings.frames > 0 ? "frame" : "band")));
  }
  report.info(fmt::format("Wrote {}\n", printable(paths.named().front().string())));
  return report.add_verdict(verdict, "pixel");
}

}  // namespace
}  // namespace clproof::mandelbrot

namespace clproof {

Exit distribute_rendering(Fleet& fleet, Report& report) {
  const std::optional<Exit> finished = mandelbrot::draw(fleet, report);
  fleet.call_roll();
  // A picture is left unfinished only if every member has a fault, and those give the code.
  return fleet.conclude(report, finished.value_or(Exit::done), finished.has_value());
}

}  // namespace clproof
