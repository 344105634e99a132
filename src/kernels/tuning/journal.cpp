#include "kernels/tuning/journal.hpp"

#include <clproof/error.hpp>

namespace clproof {

TuningJournal::TuningJournal(const std::filesystem::path& path)
    : file_(path, "clproof tune --resume", {{"format", "clproof-tuning-journal"}, {"version", 1}},
            {}, [this](const nlohmann::json& line) {
              const auto candidate = line.get<KernelCandidate>();
              if (candidate.passed() && !(candidate.samples.median > 0))
                throw InputError("its time is not possible; delete the line");
              lines_[line.at("search")].push_back({candidate, line.value("timeout", 0.0)});
            }) {}

std::vector<KernelCandidate> TuningJournal::candidates_of(const std::string& search,
                                                          std::optional<double> timeout) const {
  std::vector<KernelCandidate> candidates;
  if (!lines_.contains(search)) return candidates;
  for (const Line& line : lines_.at(search)) {
    if (line.candidate.status != "timeout" ||
        (timeout ? *timeout <= line.timeout : line.timeout == 0)) {
      candidates.push_back(line.candidate);
    } else {
      std::erase_if(candidates, [&](const KernelCandidate& earlier) {
        return earlier.macros == line.candidate.macros;
      });
    }
  }
  return candidates;
}

void TuningJournal::add(const std::string& search, const KernelCandidate& candidate,
                        std::optional<double> timeout) {
  nlohmann::json line = candidate;
  line["search"] = search;
  if (timeout && candidate.status == "timeout") line["timeout"] = *timeout;
  file_.add(line);
}

}  // namespace clproof
