#include "worker.hpp"

#include <clproof/error.hpp>
#include "common/device_flags.hpp"
#include "common/process.hpp"
#include "common/signals.hpp"
#include "core/base/input_file.hpp"
#include "core/base/temporary_folder.hpp"
#include "core/base/text.hpp"
#include "harness/bench/bench.hpp"
#include "harness/check/check.hpp"
#include "harness/serve.hpp"
#include "harness/workers/server.hpp"
#include "jobs.hpp"
#include "mandelbrot/pictures/picture_job.hpp"
#include "report/products.hpp"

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
    const Selection selection{
        .patterns = job.patterns, .quick = job.quick, .shard = job.shard, .shards = job.shards};
    CheckRequest request{.cases = select_cases(selection, report::all_products().suites),
                         .diagnose = false};
    request.settings.worker_command = worker_command();
    request.settings.flags = flags_.build.flags;
    request.settings.expectations = Expectations(job.expectations, "");
    std::optional<TemporaryFolder> folder;
    if (job.reproducers) request.reproducers = folder.emplace().path();
    GroupedResults news{.not_run = request.cases.size()};
    request.on_result = [&](const CaseResult& result) {
      news.results.push_back(result);
      --news.not_run;
    };
    const auto send_news = [&](const Progress& /*progress*/) {
      server_.send_event(news);
      news.results.clear();
    };
    CheckedShard checked{check(request, device_.value(), {.on_progress = send_news})};
    if (folder) checked.files = files_in(folder->path());
    return checked;
  }

  std::vector<Measurement> answer(const BenchJob& job) const {
    const std::vector<Benchmark>& all = report::all_products().benchmarks;
    const BenchRequest request{select_benchmarks(all, job.patterns), all, worker_command(),
                               flags_.build, job.scale};
    const auto heartbeat = [&](const Progress& /*progress*/) { server_.heartbeat(Phase::launch); };
    return bench(request, device_.value(), {.on_progress = heartbeat}).measurements;
  }

  mandelbrot::ResolvedScene answer(const ResolveJob& job) {
    mandelbrot::ResolvedScene scene = renderer().resolve(job.scene);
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
  static std::map<std::string, std::string> files_in(const std::filesystem::path& folder) {
    constexpr std::size_t largest_mib = 256;
    std::map<std::string, std::string> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (entry.is_regular_file())
        files[entry.path().lexically_relative(folder)] = read_file(entry.path(), largest_mib);
    }
    return files;
  }

  // A device that is wrong once gets no more work.
  static Verdict require_right(const mandelbrot::PictureOutcome& outcome) {
    if (!outcome.verdict.passed()) throw Error(outcome.verdict.worst);
    return outcome.verdict;
  }

  mandelbrot::RenderEngine& renderer() {
    return renderer_ ? *renderer_ : renderer_.emplace(std::vector{device_.value()}, flags_.build);
  }

  const Server& server_;
  Control alive_;
  DeviceFlags flags_;
  std::optional<Device> device_;
  std::optional<mandelbrot::RenderEngine> renderer_;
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
  serve(server, report::all_products());
  server.serve();
}

}  // namespace clproof
