#pragma once

#include <clproof/device.hpp>
#include <clproof/scheduler.hpp>
#include "kernels/request.hpp"
#include "kernels/tuning/candidate.hpp"
#include "kernels/tuning/journal.hpp"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace clproof {

class Server;

struct KernelTunerSettings {
  /// A program and its arguments, which must call `serve_kernel_tuning`.
  std::vector<std::string> worker_command;
  std::string flags;
  /// At most. Large buffers leave room for fewer.
  std::size_t jobs = 1;
  /// With none, a launch gets a multiple of the time that the first sound candidate took.
  std::optional<double> timeout;
  /// With either, a model chooses which candidates to try. Those from a journal count as
  /// evaluations.
  std::optional<double> budget_seconds;
  std::optional<std::size_t> most_evaluations;
  TuningJournal* journal = nullptr;
  /// Told of each candidate's first result, and again if the finals reject it.
  std::function<void(const KernelCandidate&)> on_candidate;
};

struct KernelTuning {
  /// In the order tried.
  std::vector<KernelCandidate> candidates;
  /// Nothing if none passed.
  std::optional<std::size_t> best;
  /// Of the best over the default, if that passed.
  std::optional<double> speed_up;
  /// How many combinations meet the constraints, and how many results came from the journal.
  std::size_t space = 0;
  std::size_t resumed = 0;
  /// What the candidates were compared with, if the file has no expected values.
  std::string remark;
  /// Why no candidate could be judged, if the reference itself failed.
  std::string failure;
};

/// Finds the fastest candidate that passes all that `check` does. After a stop, it verifies the
/// best so far and gives that.
KernelTuning tune_kernel(const ChosenKernel& kernel, const Device& device,
                         const KernelTunerSettings& settings, const Control& control = {});

void serve_kernel_tuning(Server& server);

}  // namespace clproof
