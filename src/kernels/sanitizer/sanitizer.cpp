#include "kernels/sanitizer/sanitizer.hpp"

#include <clproof/timing.hpp>
#include "core/base/lists.hpp"
#include "core/runtime/includes.hpp"
#include "core/runtime/quirks.hpp"
#include "kernels/sanitizer/findings.hpp"
#include "kernels/sanitizer/group_size.hpp"
#include "kernels/sanitizer/parsing/clang.hpp"

namespace clproof::kernels {
namespace {

// Reads each file that a finding names, once.
class SourceTexts {
 public:
  // A source that a program put together names its parts with #line.
  explicit SourceTexts(const KernelCode& code) {
    std::string file = "source";
    std::size_t number = 1;
    const std::string marker =
        line_marker(code.path.empty() ? file : code.path.string(), code.first_line);
    for (const auto& [index, line] : numbered_lines(marker + code.text)) {
      const std::vector<std::string> words = split(line, "# \t");
      const auto stated = trim(line).starts_with('#') && words.size() > 1 && words[0] == "line"
                              ? parse_number<std::size_t>(words[1])
                              : std::nullopt;
      if (!stated) files_[file].try_emplace(number, line);
      number = stated.value_or(number + 1);
      if (const std::size_t open = line.find('"'); stated && open != std::string::npos)
        file = line.substr(open + 1, line.rfind('"') - open - 1);
    }
  }

  void complete(WorkItemStep& step) {
    for (SourceLine& line : step.stack) {
      const auto [file, is_new] = files_.try_emplace(line.file);
      if (std::error_code absent; is_new && std::filesystem::is_regular_file(line.file, absent))
        std::ranges::copy(numbered_lines(read_source_file(line.file)),
                          std::inserter(file->second, file->second.end()));
      line.text = trim(file->second[line.line]);
    }
  }

 private:
  std::map<std::string, std::map<std::size_t, std::string>> files_;
};

constexpr unsigned bit_of(unsigned kind) { return 1U << kind; }

// Such as "a race", for the first that could be an error. It is empty if none could.
std::string suspicion_of(unsigned failed_kinds) {
  using namespace sanitizer;
  for (const auto& [kind, words] : {std::pair{clp_divergence, "a divergent barrier"},
                                    {clp_out_of_bounds, "an access out of bounds"},
                                    {clp_misaligned, "a misaligned access"},
                                    {clp_zero_division, "a division by zero"},
                                    {clp_race, "a race"},
                                    {clp_undefined_read, "a read of uninitialised memory"}}) {
    if ((failed_kinds & bit_of(kind)) != 0) return words;
  }
  return "";
}

// The reporting build may clear an uninitialised read that is never used, and nothing else.
unsigned unexplained(unsigned failed_kinds, const Sanitization& result) {
  using namespace sanitizer;
  if (result.has_error_finding()) return 0;
  if (std::ranges::count(result.findings, Finding::Kind::race, &Finding::kind) != 0)
    failed_kinds &= ~bit_of(clp_race);
  return failed_kinds & ~bit_of(clp_undefined_read);
}

struct FastRun {
  sanitizer::clp_summary summary;
  double seconds;
  bool wants_compact_report;
};

FastRun run_fast_build(const sanitizer::InstrumentedBuilds& builds, sanitizer::LoadedLaunch& loaded,
                       const Range& range, bool is_unoptimised) {
  using namespace sanitizer;
  // Inlined, the checks of 200 take PoCL 9 s to compile, and those of 700 over a minute.
  // Without the optimiser, even a few do.
  constexpr std::size_t max_inlined_accesses = 128;
  const bool is_compact = is_unoptimised || builds.fast.global_accesses > max_inlined_accesses;
  // Up to this, a compact reporting build saves more in compiling than it loses in running.
  const double brief_seconds = 0.001 * static_cast<double>(builds.reporting.sites.size());
  const Stopwatch building;
  Launcher launcher(builds.fast, loaded, range, is_compact);
  const double build_seconds = building.seconds();
  std::vector<clp_example> none;
  const clp_summary summary = launcher.run(clp_search_pass, {}, none);
  if (summary.failed_kinds == 0 || is_compact ||
      quirks::aborts_on_compact_checks(loaded.context.device().info()))
    return {summary, launcher.seconds(), is_compact};
  // On llvmpipe, a launch's time includes compiling until that has reached the driver's cache.
  for (int again = 0; again < 2; ++again) {
    if (launcher.seconds() < brief_seconds || launcher.seconds() > build_seconds) break;
    launcher.run(clp_search_pass, {}, none);
  }
  return {summary, launcher.seconds(), launcher.seconds() < brief_seconds};
}

// It gives false, and no findings, if a check failed that only an unoptimised build can confirm.
bool run_checks(const sanitizer::InstrumentedBuilds& builds, sanitizer::LoadedLaunch& loaded,
                bool is_unoptimised, Sanitization& result) {
  using namespace sanitizer;
  const Range range = range_of_plain_launch(builds, loaded);
  const auto [summary, seconds, is_compact] = run_fast_build(builds, loaded, range, is_unoptimised);
  if (summary.failed_kinds != 0 && !is_unoptimised && builds.fast.uses_sub_groups &&
      quirks::invents_sub_group_findings(loaded.context.device().info()))
    return false;
  result.seconds += seconds;
  const bool knows_races = summary.ran_out_of_epochs == 0;
  const unsigned failed_kinds = summary.failed_kinds & ~(knows_races ? 0 : bit_of(clp_race));
  if (failed_kinds != 0) {
    // If this build fails, crashes or takes too long, the kernel must not pass.
    const std::string suspicion = suspicion_of(failed_kinds);
    const std::string stage = "while the sanitizer looked for the line of " + suspicion;
    result.has_unplaced_error = !suspicion.empty();
    if (result.has_unplaced_error) loaded.context.announce_stage(JobStage::placing_error, stage);
    try {
      Launcher launcher(builds.reporting, loaded, range, is_compact);
      add_findings(result.findings,
                   findings_from(Evidence(builds.reporting, launcher), builds.reporting, range));
    } catch (const std::exception& error) {
      if (suspicion.empty()) throw;
      throw Obstacle(error.what() + (", " + stage));
    }
    if (result.has_unplaced_error)
      loaded.context.announce_stage(JobStage::optional, "in the sanitizer");
  }
  std::erase_if(result.findings, [&](const Finding& each) {
    return !knows_races && each.kind == Finding::Kind::race;
  });
  const std::string unplaced = suspicion_of(unexplained(failed_kinds, result));
  result.has_unplaced_error = !unplaced.empty();
  if (result.has_unplaced_error)
    throw Obstacle("the sanitizer saw " + unplaced + ", but not again when it looked for the line");
  if (!knows_races) throw Obstacle("a work-group passes too many barriers for races to be checked");
  return true;
}

// The next launch starts from what this one left.
void take_results(sanitizer::LoadedLaunch& loaded, const std::set<std::size_t>& written,
                  TestPlan& plan) {
  for (std::size_t index = 0; index < plan.buffers.size(); ++index) {
    PlanBuffer& buffer = plan.buffers[index];
    if (!buffer.image && !written.contains(index)) continue;
    buffer.initial = loaded.memory.read(index);
    buffer.starts_undefined = false;
  }
}

TestPlan without_gaps(TestPlan plan) {
  for (PlanBuffer& buffer : plan.buffers) {
    if (buffer.size() == buffer.count) continue;
    if (!buffer.initial.empty()) {
      const GuardedBuffer whole(buffer, 0);
      buffer.initial = {std::vector(whole.bytes().begin(), whole.bytes().end()), buffer.type};
    }
    buffer.count = buffer.size();
    buffer.layout = {};
  }
  return plan;
}

}  // namespace

void Sanitizer::run_launches(TestPlan plan, Contents* results, bool is_unoptimised,
                             Sanitization& found) {
  std::set<std::size_t> unread;
  for (std::size_t index = 0; index < plan.buffers.size(); ++index) {
    if (!plan.buffers[index].image) unread.insert(index);
  }
  const std::vector<Launch> launches = plan.launches;
  for (const Launch& launch : launches) {
    plan.launches = {launch};
    const auto builds = instrumenter.instrument(plan, launch);
    std::optional<sanitizer::LoadedLaunch> loaded;
    const auto check = [&](bool disables_optimiser) {
      loaded.emplace(plan, builds->options + (disables_optimiser ? " -cl-opt-disable" : ""),
                     programs);
      return run_checks(*builds, *loaded, disables_optimiser, found);
    };
    if (!check(is_unoptimised)) check(true);
    if (found.has_error()) return;
    std::set<std::size_t> written;
    for (const sanitizer::PointerArgument& pointer : builds->fast.arguments) {
      const Argument& given = launch.arguments.at(pointer.index);
      if (given.kind != Argument::Kind::buffer) continue;
      if (pointer.may_be_read) unread.erase(given.number);
      if (pointer.grain != 0) written.insert(given.number);
    }
    if (results == nullptr && &launch == &launches.back()) break;
    take_results(loaded.value(), written, plan);
  }
  for (const std::size_t index : unread) found.unread_arguments.push_back(plan.buffers[index].name);
  if (results != nullptr) *results = transformed(plan.buffers, &PlanBuffer::initial);
}

Sanitization Sanitizer::sanitize(const TestPlan& plan, const KernelCode& code, Contents* results,
                                 bool is_unoptimised) {
  Sanitization result;
  try {
    run_launches(without_gaps(plan), results, is_unoptimised, result);
  } catch (const sanitizer::Obstacle& obstacle) {
    result.obstacle = obstacle.what();
  } catch (const OpenClError& error) {
    result.obstacle = std::string("the instrumented kernel failed: ") + error.what();
  }
  if (result.findings.empty()) return result;
  SourceTexts texts(code);
  for (Finding& finding : result.findings) {
    texts.complete(finding.step);
    if (finding.other) texts.complete(*finding.other);
  }
  return result;
}

}  // namespace clproof::kernels
