#include <clproof/error.hpp>
#include "common/device_flags.hpp"
#include "common/process.hpp"
#include "common/signals.hpp"
#include "core/base/input_file.hpp"
#include "core/base/temporary_folder.hpp"
#include "core/base/text.hpp"
#include "harness/bench/bench.hpp"
#include "harness/catalogue.hpp"
#include "harness/check/check.hpp"
#include "harness/workers/device_worker.hpp"
#include "harness/workers/server.hpp"
#include "jobs.hpp"
#include "mandelbrot/pictures/picture_job.hpp"
#include "report/products.hpp"
#include "soak/jobs.hpp"

#include <fmt/core.h>

#include <stdexcept>
#include <thread>

namespace clproof::fleet {
namespace {

template <class T>
void append_bytes(std::string& bytes, const std::vector<T>& values) {
  bytes.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
}

class RankHandler {
 public:
  explicit RankHandler(const Server& server)
      : server_(server), heartbeats_{.progress = [&server](std::uint64_t, std::uint64_t) {
          server.heartbeat(Phase::launch);
        }} {}

  OpenedDevice answer(const OpenDeviceJob& job) {
    flags_.choice = job.choice;
    flags_.build.flags = job.flags;
    if (!job.use_cache) flags_.build.cache_directory.clear();
    if (!job.use_tuning) flags_.build.tuning_directory.clear();
    const std::vector<Device> devices =
        job.may_fall_back ? flags_.devices(job.fp64) : soak::choose_without_fallback(job.choice);
    if (job.local_rank >= std::ssize(devices)) {
      throw UnavailableError(
          fmt::format("the host's {} went to lower ranks", count_of(devices.size(), "device")));
    }
    return {device_.emplace(devices[job.local_rank]).info(), devices.size()};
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
    GroupedResults unsent{.not_run = request.cases.size()};
    request.on_result = [&](const CaseResult& result) {
      unsent.results.push_back(result);
      --unsent.not_run;
    };
    const auto send_results = [&](const Progress& /*progress*/) {
      server_.send_event(unsent);
      unsent.results.clear();
    };
    CheckedShard checked{check(request, device(), {.on_progress = send_results})};
    if (folder) checked.reproducer_files = files_in(folder->path());
    return checked;
  }

  std::vector<Measurement> answer(const BenchJob& job) const {
    const std::vector<Benchmark>& all = report::all_products().benchmarks;
    BenchRequest request{.benchmarks = select_benchmarks(all, job.patterns),
                         .peaks = all,
                         .worker_command = worker_command(),
                         .build = flags_.build,
                         .scale = job.scale,
                         .timeout = job.timeout};
    std::stop_source ending;
    request.on_result = [&](const Measurement& measurement) {
      if (is_crash_or_hang(measurement)) ending.request_stop();
    };
    // `bench` times its own worker, and can name the benchmark that hung. This process must not
    // time out first.
    const std::jthread heartbeats([this](const std::stop_token& done) {
      const std::function<void()> heartbeat = server_.occasional_heartbeat();
      poll_until(
          [&] {
            heartbeat();
            return false;
          },
          done);
    });
    return bench(request, device(), {.stop = ending.get_token()}).measurements;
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
        rendered_by(renderer(), {.verify = job.verify}, heartbeats_)(job.scene, job.outputs, keep));
    return piece;
  }

  RenderedPiece answer(const FrameJob& job) {
    RenderedPiece piece;
    piece.verdict = require_right(write_picture(
        job.scene, {.png = [&](std::string_view bytes) { piece.rgb_or_png += bytes; }},
        rendered_by(renderer(), {.verify = job.verify}, heartbeats_)));
    return piece;
  }

 private:
  const Device& device() const {
    if (!device_) throw std::logic_error("a job came before its rank had a device");
    return *device_;
  }

  static std::map<std::string, std::string> files_in(const std::filesystem::path& folder) {
    constexpr std::size_t max_mib = 256;
    std::map<std::string, std::string> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (entry.is_regular_file())
        files[entry.path().lexically_relative(folder)] = read_file(entry.path(), max_mib);
    }
    return files;
  }

  // A device that is wrong once gets no more work.
  static Verdict require_right(const mandelbrot::PictureOutcome& outcome) {
    if (!outcome.verdict.passed()) throw Error(outcome.verdict.worst);
    return outcome.verdict;
  }

  mandelbrot::RenderEngine& renderer() {
    return renderer_ ? *renderer_ : renderer_.emplace(std::vector{device()}, flags_.build);
  }

  const Server& server_;
  Control heartbeats_;
  DeviceFlags flags_;
  std::optional<Device> device_;
  std::optional<mandelbrot::RenderEngine> renderer_;
};

template <class... Jobs>
void handle_all(Server& server, RankHandler& handler) {
  (server.handle<Jobs>([&handler](const Jobs& job) { return handler.answer(job); }), ...);
}

}  // namespace

void run_worker() {
  Server server;
  let_crashes_through();
  RankHandler handler(server);
  handle_all<OpenDeviceJob, CheckJob, BenchJob, ResolveJob, BandJob, FrameJob>(server, handler);
  serve(server, report::all_products());
  server.serve();
}

}  // namespace clproof::fleet
