#include "kernel_tuner/journal.hpp"

#include <clproof/error.hpp>

namespace clproof {

TuningJournal::TuningJournal(const std::filesystem::path& path)
    : file_(path, "clproof tune --resume", {{"format", "clproof-tuning-journal"}, {"version", 1}},
            {}, [this](const nlohmann::json& line) {
              const auto candidate = line.get<KernelCandidate>();
              if (candidate.passed() && !(candidate.samples.median > 0))
                throw InputError("its time is not possible; delete the line");
              candidates_[line.at("search")].push_back(candidate);
            }) {}

std::vector<KernelCandidate> TuningJournal::candidates_of(const std::string& search) const {
  return candidates_.contains(search) ? candidates_.at(search) : std::vector<KernelCandidate>();
}

void TuningJournal::add(const std::string& search, const KernelCandidate& candidate) {
  nlohmann::json line = candidate;
  line["search"] = search;
  file_.add(line);
}

}  // namespace clproof
