#include "worker.hpp"
#include "report/products.hpp"

#include <clproof/error.hpp>
#include "common/check_settings.hpp"
#include "common/signals.hpp"
#include "core/base/input_file.hpp"
#include "core/base/temporary_folder.hpp"
#include "core/base/text.hpp"
#include "harness/check/diagnosis.hpp"
#include "harness/check/selection.hpp"
#include "harness/check/triage.hpp"
#include "harness/check/worker.hpp"
#include "harness/workers/server.hpp"
#include "jobs.hpp"
#include "mandelbrot/pictures/picture_job.hpp"
#include "soak/jobs.hpp"

#include <fmt/core.h>

namespace clproof {
namespace {

template <class T>
void append_bytes(std::string& bytes, const std::vector<T>& values) {
  bytes.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
}

class RankHandler {
 public:
  explicit RankHandler(const Server& server)
      : server_(server), alive_{.progress = [&server](std::uint64_t, std::uint64_t) {
          server.heartbeat(Phase::launch);
        }} {}

  Introduction answer(const IntroduceJob& job) {
    flags_.choice = job.choice;
    flags_.build.flags = job.flags;
    if (!job.use_cache) flags_.build.cache_directory.clear();
    if (!job.use_tuning) flags_.build.tuning_directory.clear();
    const std::vector<Device> devices =
        job.may_fall_back ? flags_.devices(job.fp64) : flags_.devices_without_fallback();
    if (job.place >= devices.size()) {
      throw UnavailableError(
          fmt::format("the host's {} went to lower ranks", count_of(devices.size(), "device")));
    }
    return {device_.emplace(devices[job.place]).info(), devices.size()};
  }

  CheckedShard answer(const CheckJob& job) const {
    const Expectations expectations(job.expectations, "");
    DeviceResults run(device_.value(), select_cases({.patterns = job.patterns,
                                                     .quick = job.quick,
                                                     .shard = job.shard,
                                                     .shards = job.shards},
                                                    all_products().suites));
    RunSettings settings = check_settings(flags_);
    settings.is_expected = [&](const CaseResult& result) {
      return expectations.excuses(result, run.device.info());
    };
    GroupedResults news{.not_run = run.cases.size()};
    const auto send_news = [&](std::uint64_t /*done*/, std::uint64_t /*total*/) {
      server_.send_event(news);
      news.results.clear();
    };
    run.results = run_cases(run.cases, run.device, settings, {.progress = send_news},
                            [&](const CaseResult& result) {
                              news.results.push_back(result);
                              --news.not_run;
                            });
    send_news(0, 0);
    run.groups = group_failures(run, expectations);
    CheckedShard checked;
    if (job.reproducers && !run.groups.empty()) checked.files = reproducers_of(run, settings);
    checked.results = static_cast<const GroupedResults&>(run);
    return checked;
  }

  std::vector<Measurement> answer(const BenchJob& job) const {
    BenchmarkContext bench{Context(device_.value()), flags_.build, job.scale};
    return run_benchmarks(select_benchmarks(all_products().benchmarks, job.patterns), bench,
                          alive_);
  }

  Scene answer(const ResolveJob& job) {
    Scene scene = renderer().resolve(job.scene);
    if (job.prepare) renderer().prepare(scene);
    return scene;
  }

  RenderedPiece answer(const BandJob& job) {
    RenderedPiece piece;
    const auto keep = [&](const Band& band) {
      append_bytes(piece.rgb_or_png, band.rgb);
      if (job.outputs.counts) append_bytes(piece.counts, band.counts);
      append_bytes(piece.exterior, band.exterior);
    };
    piece.verdict = require_right(
        rendered_by(renderer(), {.verify = job.verify}, alive_)(job.scene, job.outputs, keep));
    return piece;
  }

  RenderedPiece answer(const FrameJob& job) {
    RenderedPiece piece;
    piece.verdict = require_right(write_picture(
        job.scene, {.png = [&](std::string_view bytes) { piece.rgb_or_png += bytes; }},
        rendered_by(renderer(), {.verify = job.verify}, alive_)));
    return piece;
  }

 private:
  std::map<std::string, std::string> reproducers_of(DeviceResults& run,
                                                    const RunSettings& settings) const {
    const TemporaryFolder folder;
    triage(run, settings, alive_);
    std::vector<FailureGroup*> chosen;
    for (FailureGroup& group : run.groups) {
      if (!group.passed_over) chosen.push_back(&group);
    }
    diagnose(chosen, run, settings, folder.path(), alive_);
    constexpr std::size_t largest_mib = 256;
    std::map<std::string, std::string> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.path())) {
      if (entry.is_regular_file())
        files[entry.path().lexically_relative(folder.path())] =
            read_file(entry.path(), largest_mib);
    }
    return files;
  }

  // A device that is wrong once gets no more work.
  static Verdict require_right(const PictureOutcome& outcome) {
    if (!outcome.verdict.passed()) throw Error(outcome.verdict.worst);
    return outcome.verdict;
  }

  Renderer& renderer() {
    return renderer_ ? *renderer_ : renderer_.emplace(std::vector{device_.value()}, flags_.build);
  }

  const Server& server_;
  Control alive_;
  DeviceFlags flags_;
  std::optional<Device> device_;
  std::optional<Renderer> renderer_;
};

template <class... Jobs>
void handle_all(Server& server, RankHandler& handler) {
  (server.handle<Jobs>([&handler](const Jobs& job) { return handler.answer(job); }), ...);
}

}  // namespace

void serve_fleet() {
  Server server;
  let_crashes_through();
  RankHandler handler(server);
  handle_all<IntroduceJob, CheckJob, BenchJob, ResolveJob, BandJob, FrameJob>(server, handler);
  serve_checks(server, all_products().suites);
  serve_soak(server);
  server.serve();
}

}  // namespace clproof
