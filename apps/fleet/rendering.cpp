#include <clproof/error.hpp>
#include "base/text.hpp"
#include "common/console.hpp"
#include "jobs.hpp"
#include "locations/scene_json.hpp"
#include "mandelbrot/limits.hpp"
#include "pictures/film.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace clproof {
namespace {

// Gives pieces 0 to `count` - 1 to members as they become free, and takes their replies in order.
// The piece of a member that fails goes to another. Gives false if none is left.
bool hand_out(std::vector<Member>& members, std::size_t count,
              const std::function<Json(std::size_t)>& request,
              const std::function<void(std::size_t, const Json&)>& take) {
  std::set<std::size_t> returned;
  std::map<Member*, std::size_t> working;
  std::map<std::size_t, Json> finished;
  std::size_t next = 0;
  for (std::size_t taken = 0; taken < count;) {
    for (Member& member : members) {
      if (working.contains(&member)) {
        std::optional<Json> reply = member.station->poll();
        if (!reply) continue;
        const std::size_t piece = working.extract(&member).mapped();
        if (!member.accept(*reply)) {
          returned.insert(piece);
          continue;
        }
        member.json["pieces"] = member.json.value("pieces", 0) + 1;
        finished[piece] = *std::move(reply);
      }
      const bool room = next < std::min(count, taken + 3 * members.size());
      if (!member.is_sound() || (returned.empty() && !room)) continue;
      working[&member] = returned.empty() ? next++ : returned.extract(returned.begin()).value();
      member.station->send(request(working[&member]));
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

// The stored form of a scene has nothing automatic, so the request says what is left to choose.
Json request_for(const char* action, Scene scene) {
  Json request{{"do", action},
               {"brute_force", scene.brute_force},
               {"choose_cap", !scene.max_iterations},
               {"choose_fma", !scene.fma},
               {"choose_colours", !scene.colour_scale}};
  scene.max_iterations = scene.max_iterations.value_or(1);
  scene.fma = scene.fma.value_or(true);
  scene.colour_scale = scene.colour_scale.value_or(ColourScale{});
  request["scene"] = scene_to_json(scene);
  return request;
}

std::string_view bytes_of(const Json& binary) {
  return {reinterpret_cast<const char*>(binary.get_binary().data()), binary.get_binary().size()};
}

Verdict verdict_of(const Json& reply) {
  return {.checked = reply["checked"],
          .set_aside = reply["set_aside"],
          .worst_ratio = reply["worst_share"],
          .worst = reply["worst"]};
}

bool distribute_bands(const Scene& scene, const RenderOutputs& outputs, const BandSink& sink,
                      std::vector<Member>& members, ProgressLine& progress, Verdict& verdict) {
  const View& view = scene.view;
  // Whole tiles, so that a deep picture is the same as from one process; and enough to go round.
  constexpr std::uint32_t tile = 4;
  const auto rows = static_cast<std::uint32_t>(
      tile *
      std::max<std::size_t>(
          std::min<std::size_t>((1U << 22U) / view.width, view.height / 4 / members.size()) / tile,
          1));
  const std::size_t bands = (view.height + rows - 1) / rows;

  const auto request = [&](std::size_t band) {
    Json json = request_for("band", scene);
    json.update({{"first_row", band * rows},
                 {"rows", std::min<std::size_t>(rows, view.height - band * rows)},
                 {"rgb", outputs.rgb},
                 {"counts", outputs.counts}});
    return json;
  };
  return hand_out(members, bands, request, [&](std::size_t band, const Json& reply) {
    const std::string_view counts = bytes_of(reply["counts"]);
    Band pixels{.counts = std::vector<std::uint32_t>(counts.size() / 4),
                .rgb = reply["rgb"].get_binary()};
    counts.copy(reinterpret_cast<char*>(pixels.counts.data()), counts.size());
    sink(pixels);
    verdict += verdict_of(reply);
    progress.update(band + 1, bands);
  });
}

bool distribute_frames(const Film& film, bool verify, std::vector<Member>& members,
                       ProgressLine& progress, Verdict& verdict) {
  const std::vector<std::uint32_t> missing = frames_to_draw(film, verify);
  if (missing.empty()) return true;
  ask_all(members, request_for("prepare", film.target));
  return hand_out(
      members, missing.size(),
      [&](std::size_t piece) { return request_for("frame", film.frame(missing[piece])); },
      [&](std::size_t piece, const Json& reply) {
        GuardedFile file(film.path(missing[piece]));
        file.write(bytes_of(reply["png"]));
        file.commit();
        verdict += verdict_of(reply);
        progress.update(piece + 1, missing.size());
      });
}

}  // namespace

bool distribute_rendering(const FleetSettings& settings, std::vector<Member>& members,
                          Report& report) {
  Scene scene = settings.scene.scene(settings.flags.quiet);
  if (settings.frames > 0) scene = with_steady_colours(scene);
  const PicturePaths paths = settings.paths.or_default();
  PictureFiles files(settings.frames > 0 ? PicturePaths{.location = paths.location} : paths);

  // One device makes every choice, so that all draw the same picture.
  const bool brute_force = scene.brute_force;
  const auto resolved = [&](std::size_t /*piece*/, const Json& reply) {
    scene = scene_from_json(reply["scene"].get<std::string>());
  };
  if (!hand_out(
          members, 1, [&](std::size_t /*piece*/) { return request_for("resolve", scene); },
          resolved))
    return false;
  scene.brute_force = brute_force;
  report.json["scene"] = Json::parse(scene_to_json(scene));
  for (Member& member : members) member.json["pieces"] = 0;

  ProgressLine progress("Rendering", settings.flags.quiet);
  Verdict verdict;
  bool whole = true;
  if (settings.frames > 0) {
    whole =
        distribute_frames({scene, settings.scene.forced_precision(), settings.frames, paths.png},
                          settings.flags.verify, members, progress, verdict);
  } else {
    write_picture(scene, files.sinks(),
                  [&](const Scene& part, const RenderOutputs& outputs, const BandSink& sink) {
                    whole =
                        whole && distribute_bands(part, outputs, sink, members, progress, verdict);
                    return PictureOutcome{};
                  });
  }
  if (!whole) return false;
  files.commit(scene);
  progress.clear();
  for (const Member& member : members) {
    if (!member.is_sound()) continue;
    report.chat(
        fmt::format("{}: {}\n", member.label(),
                    count_of(member.json["pieces"], settings.frames > 0 ? "frame" : "band")));
  }
  report.chat(fmt::format("Wrote {}\n",
                          printable((paths.png.empty() ? paths.counts : paths.png).string())));
  report.add_verdict(verdict, "pixel");
  return true;
}

}  // namespace clproof
