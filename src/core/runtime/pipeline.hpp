#pragma once

#include <clproof/scheduler.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>

namespace clproof {

struct Task {
  /// The share of the pipeline's window that the task takes.
  std::uint64_t weight = 1;
  std::function<Delivery(const std::stop_token&)> compute;
};

/// The engine under `run_chunks`, for work whose length is unknown. Each of `threads` threads
/// claims a task (one thread at a time) and computes it (all at once); the caller's thread runs the
/// deliveries in the order of claiming. Claiming pauses while undelivered tasks weigh `window`.
/// A thread ends when it is given no task.
void run_pipeline(std::size_t threads, std::uint64_t window,
                  const std::function<std::optional<Task>(std::size_t thread)>& claim,
                  const std::stop_token& stop = {});

/// How many threads this process can run at once.
std::size_t host_threads();

/// `run_chunks` on every host core, in chunks of `chunk_size`.
void run_on_host(std::uint64_t total, std::uint64_t chunk_size,
                 const std::function<Delivery(Chunk)>& compute);

}  // namespace clproof
