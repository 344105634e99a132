#include "worker.hpp"

#include <clproof/error.hpp>
#include "base/input_file.hpp"
#include "base/text.hpp"
#include "checks/child.hpp"
#include "checks/runner.hpp"
#include "checks/suites.hpp"
#include "common/check_settings.hpp"
#include "common/measurements.hpp"
#include "locations/scene_json.hpp"
#include "mandelbrot/verify.hpp"
#include "settings.hpp"

#include <fmt/core.h>

namespace clproof {
namespace {

template <class T>
void append_bytes(Json& binary, const std::vector<T>& values) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(values.data());
  binary.get_binary().insert(binary.get_binary().end(), bytes, bytes + values.size() * sizeof(T));
}

Json judged(Json reply, const Verdict& verdict) {
  if (!verdict.passed()) return {{"fault", "fail"}, {"detail", verdict.worst}};
  reply.update({{"checked", verdict.checked},
                {"set_aside", verdict.set_aside},
                {"worst_share", verdict.worst_ratio},
                {"worst", verdict.worst}});
  return reply;
}

Device own_device(const DeviceFlags& flags, std::size_t place) {
  const std::vector<Device> devices = flags.devices();
  if (place < devices.size()) return devices[place];
  throw UnavailableError(
      fmt::format("the host's {} went to lower ranks", count_of(devices.size(), "device")));
}

class StationWorker {
 public:
  StationWorker(const FleetSettings& settings, std::size_t place, LineSocket& socket)
      : settings_(settings),
        device_(own_device(settings.flags, place)),
        alive_{.progress = [&socket](std::uint64_t, std::uint64_t) { socket.send("alive\n"); }} {}

  Json answer(const Json& request) {
    if (request["do"] == "introduce") return {{"device", json_of(device_.info())}};
    if (request["do"] == "check") return check();
    if (request["do"] == "bench") return bench();
    if (!renderer_) renderer_.emplace(std::vector{device_}, settings_.flags.build);
    Scene scene = scene_from_json(request["scene"].get<std::string>());
    scene.brute_force = request["brute_force"];
    if (request["do"] == "band") return band(scene, request);
    if (request["do"] == "frame") return frame(scene);
    if (request["choose_cap"]) scene.max_iterations.reset();
    if (request["choose_fma"]) scene.fma.reset();
    if (request["choose_colours"]) scene.colour_scale.reset();
    scene = renderer_->resolve(scene);
    if (request["do"] == "prepare") renderer_->prepare(scene);
    return {{"scene", scene_to_json(scene)}};
  }

 private:
  Json check() const {
    Json cases = Json::array();
    for (const CaseResult& result : run_cases(Suites().select(settings_.patterns, false), device_,
                                              check_settings(settings_.flags), alive_)) {
      cases.push_back(json_of(result, settings_.expectations, device_.info()));
    }
    return {{"cases", cases}};
  }

  Json bench() const {
    BenchmarkContext bench{Context(device_), settings_.flags.build, settings_.scale};
    Json benchmarks = Json::array();
    for (const Measurement& measurement :
         run_benchmarks(select_benchmarks(all_benchmarks(), settings_.patterns), bench, alive_)) {
      benchmarks.push_back(json_of(measurement));
    }
    return {{"benchmarks", benchmarks}};
  }

  Json band(const Scene& scene, const Json& request) {
    const bool verify = settings_.flags.verify;
    const RenderOutputs outputs{.counts = request["counts"] || verify,
                                .rgb = request["rgb"],
                                .first_row = request["first_row"],
                                .rows = request["rows"]};
    const Band band = renderer_->render(scene, outputs, alive_);
    Json reply{{"rgb", Json::binary({})}, {"counts", Json::binary({})}};
    append_bytes(reply["rgb"], band.rgb);
    if (request["counts"]) append_bytes(reply["counts"], band.counts);
    if (!verify) return judged(reply, {});
    PictureVerifier verifier(scene, {device_});
    verifier.check(band);
    return judged(reply, verifier.finish());
  }

  Json frame(const Scene& scene) {
    std::string png;
    const Verdict verdict =
        write_picture(scene, {.png = [&](std::string_view bytes) { png += bytes; }},
                      rendered_by(*renderer_, {.verify = settings_.flags.verify}, alive_))
            .verdict;
    return judged({{"png", Json::binary({png.begin(), png.end()})}}, verdict);
  }

  const FleetSettings& settings_;
  Device device_;
  Control alive_;
  std::optional<Renderer> renderer_;
};

}  // namespace

void serve_station(const std::vector<std::string>& words) {
  LineSocket socket = socket_to_parent();
  let_crashes_through();
  FleetSettings settings;
  settings.parse({words.begin() + 3, words.end()});
  const std::filesystem::path reply_path = words[2];
  std::optional<StationWorker> worker;
  while (const auto line = socket.receive(std::chrono::years(1))) {
    Json reply;
    try {
      if (!worker) worker.emplace(settings, std::stoul(words[1]), socket);
      reply = worker->answer(Json::parse(*line));
    } catch (const UnavailableError& error) {
      reply = {{"fault", "unavailable"}, {"detail", error.what()}};
    } catch (const InputError& error) {
      reply = {{"fault", "bad input"}, {"detail", error.what()}};
    } catch (const OpenClError& error) {
      reply = {{"fault", error.code() == CL_INVALID_BUILD_OPTIONS ? "bad input" : "fail"},
               {"detail", error.what()}};
    } catch (const std::exception& error) {
      reply = {{"fault", "fail"}, {"detail", error.what()}};
    }
    std::string bytes;
    Json::to_cbor(reply, bytes);
    write_file(reply_path, bytes);
    socket.send(std::string(reply_is_ready) + '\n');
  }
}

}  // namespace clproof
