#include "tune_kernel.hpp"

#include <clproof/table.hpp>
#include "common/console.hpp"
#include "core/base/text.hpp"
#include "harness/measure/units.hpp"
#include "kernels/space.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clproof {
namespace {

constexpr std::size_t most_shown = 5;

Json settings_json(const Macros& macros, const KernelFile& file) {
  Json json = Json::object();
  for (const Parameter& parameter : file.parameters) {
    const std::string& text = macros.at(parameter.name);
    const bool is_number = parse_number<double>(text) && Json::accept(text);
    json[parameter.name] = is_number ? Json::parse(text) : Json(text);
  }
  return json;
}

Json tuning_json(const KernelTuning& tuning, const KernelFile& file) {
  Json json{{"status", tuning.best ? "pass" : "fail"},
            {"space", tuning.space},
            {"resumed", tuning.resumed}};
  if (tuning.best) {
    json["best"] = settings_json(tuning.candidates[*tuning.best].macros, file);
    json["seconds"] = tuning.candidates[*tuning.best].samples.median;
  }
  if (tuning.speed_up) json["speed_up"] = *tuning.speed_up;
  if (const std::string detail = tuning.failure + tuning.remark; !detail.empty())
    json["detail"] = detail;
  json["candidates"] = Json::array();
  for (const KernelCandidate& candidate : tuning.candidates) {
    Json& entry = json["candidates"].emplace_back(
        Json{{"settings", settings_json(candidate.macros, file)}, {"status", candidate.status}});
    if (candidate.passed()) {
      entry.update({{"seconds", candidate.samples.median},
                    {"spread", candidate.samples.spread},
                    {"samples", candidate.samples.count}});
    } else {
      entry["rejected"] = candidate.detail;
    }
  }
  return json;
}

std::string fastest_table(const KernelTuning& tuning, const KernelFile& file) {
  std::vector<KernelCandidate> passed = tuning.candidates;
  std::erase_if(passed, std::not_fn(&KernelCandidate::passed));
  std::stable_sort(passed.begin(), passed.end(), [](const auto& a, const auto& b) {
    return a.samples.median < b.samples.median;
  });
  std::vector<std::string> header{"Fastest", "Time", "Spread"};
  const std::optional<Formula>& work = file.flops ? file.flops : file.bytes;
  if (work) header.emplace_back("Rate");
  Table table(header);
  Calculator calculator(file);
  for (std::size_t rank = 0; rank < std::min(passed.size(), most_shown); ++rank) {
    const auto& [macros, status, detail, samples] = passed[rank];
    std::vector<std::string> row{text_of(macros, file.parameters), format_seconds(samples.median),
                                 fmt::format("{:.1f}%", 100 * samples.spread)};
    calculator.set(macros);
    if (work)
      row.push_back(format_rate(
          static_cast<double>(calculator.expression(*work)().rounded()) / samples.median,
          file.flops ? "FLOP" : "B"));
    table.add_row(row);
  }
  return table.text();
}

std::string counts_line(const KernelTuning& tuning, double seconds) {
  std::map<std::string, std::size_t> counts;
  for (const KernelCandidate& candidate : tuning.candidates) ++counts[candidate.status];
  std::vector<std::string> parts;
  for (const auto& [status, words] : {std::pair{"pass", "verified"},
                                      {"fail", "wrong or not built"},
                                      {"crash", "crashed"},
                                      {"timeout", "hung"},
                                      {"error", "refused by the driver"},
                                      {"invalid", "impossible"}}) {
    if (counts[status] > 0) parts.push_back(fmt::format("{} {}", counts[status], words));
  }
  return fmt::format(
      "Tried {} of {}{} in {}{}{}\n", tuning.candidates.size(), count_of(tuning.space, "candidate"),
      tuning.resumed > 0 ? fmt::format(" ({} from the journal)", tuning.resumed) : "",
      format_seconds(seconds), parts.empty() ? "" : ": ", fmt::join(parts, ", "));
}

}  // namespace

bool tune_and_report(const ChosenKernel& kernel, const Device& device, KernelTunerSettings settings,
                     const std::stop_token& stop, bool quiet, Report& report) {
  Json json{{"name", kernel.name}, {"device", report.json["devices"].size() - 1}};
  if (const auto reason = skip_reason(requirements_of(kernel.file), device)) {
    report.print(fmt::format("Skipped {}: {}\n", kernel.name, printable(*reason)));
    json.update({{"status", "skip"}, {"detail", *reason}});
    report.json["workloads"].push_back(json);
    return true;
  }
  const std::vector<Parameter>& parameters = kernel.file.parameters;
  const Stopwatch stopwatch;
  ProgressLine progress("Tuning " + kernel.name, quiet, true);
  // Impossible launches are common and harmless, so a few of them stand for the rest.
  std::size_t impossible = 0;
  settings.on_candidate = [&](const KernelCandidate& candidate) {
    if (candidate.passed() || (candidate.status == "invalid" && ++impossible > most_shown)) return;
    progress.clear();
    report.info(printable(fmt::format("{} {}: {}", candidate.status,
                                      text_of(candidate.macros, parameters), candidate.detail)) +
                '\n');
  };
  const KernelTuning tuning =
      tune_kernel(kernel, device, settings, {stop, progress.control().progress});
  progress.clear();
  json.update(tuning_json(tuning, kernel.file));
  report.json["workloads"].push_back(json);

  report.info(counts_line(tuning, stopwatch.seconds()));
  if (!tuning.best) {
    std::string cause = tuning.candidates.empty()
                            ? "no candidate was tried"
                            : "no candidate passed; the first: " + tuning.candidates[0].detail;
    if (!tuning.failure.empty()) cause = tuning.failure;
    report.print(fmt::format("Failed {}: {}\n", kernel.name, printable(cause)));
    return false;
  }
  report.info(fastest_table(tuning, kernel.file));
  if (!tuning.remark.empty())
    report.print(fmt::format("{}: {}\n", kernel.name, printable(tuning.remark)));
  const std::string best = text_of(tuning.candidates[*tuning.best].macros, parameters);
  report.print(
      fmt::format("Best for {}{}: {}{}\n", kernel.name, stop.stop_requested() ? " so far" : "",
                  best.empty() ? "it has no parameters" : "--set " + best,
                  tuning.speed_up ? fmt::format(" ({:.2f}x the defaults)", *tuning.speed_up) : ""));
  return true;
}

}  // namespace clproof
