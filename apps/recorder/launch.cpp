#include "launch.hpp"

#include <clproof/timing.hpp>
#include "kernels/capture/sampling.hpp"

#include <unistd.h>

#include <deque>

namespace clproof::recorder {
namespace {

/// A kernel of one build, on one device.
struct KernelHistory {
  std::string name;
  std::size_t slot = 0;
  std::optional<Omission> omission;
  /// The same for each build of one source and options.
  Hash identity;
  /// The captures that came to nothing.
  std::size_t misses = 0;
  /// The numbers of the read-only allocations that it has been seen not to write.
  std::set<std::uint64_t> inputs;

  KernelCounts& counts() const { return store().counts->of_kernels.at(slot); }
};

using Histories = std::map<std::tuple<std::uint64_t, std::string, cl_device_id>, KernelHistory>;

// It is null once there is no more room to count.
KernelHistory* history_of(cl_kernel kernel, cl_device_id device) {
  const auto build =
      build_of(ask<cl_program>(below->clGetKernelInfo, kernel, CL_KERNEL_PROGRAM), device);
  const std::tuple key(build->id, ask_text(below->clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME),
                       device);
  if (const auto all = lasting<Histories>().lock(); all->contains(key)) return &all->at(key);
  const KernelRecord record{store().counts->kernels++, build->id, std::get<1>(key),
                            describe(device)};
  if (record.slot >= store().counts->of_kernels.size()) return nullptr;
  store().log("kernel", record);
  std::string text;
  nlohmann::json::to_cbor({build->units, record.name, record.device}, text);
  const Hash identity = hash_of(text);
  return &lasting<Histories>()
              .lock()
              ->try_emplace(key, KernelHistory{record.name, record.slot, build->omission, identity})
              .first->second;
}

void leave_out(KernelCounts& counts, Omission omission) {
  ++counts.left_out.at(static_cast<std::size_t>(omission));
}

void add_time(cl_event event, KernelCounts& counts) {
  const auto start =
      ask<cl_ulong>(below->clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START);
  const auto end = ask<cl_ulong>(below->clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END);
  if (start == 0 || end < start) return;
  counts.nanoseconds += end - start;
  ++counts.timed;
}

/// What only the holder of the launches may use.
struct Ledger {
  // It times those that have ended. Asking at exit would be too late for some drivers.
  void time_earlier_launches() {
    for (; !untimed.empty(); untimed.pop_front()) {
      const auto [event, counts, functions] = untimed.front();
      const Scoped own(below, functions);
      if (ask<cl_int>(below->clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS) >
          CL_COMPLETE)
        return;
      add_time(event, *counts);
      below->clReleaseEvent(event);
    }
  }

  /// For each kernel's identity: the shapes that were captured, and the scalars that each had.
  std::map<Hash, std::map<Hash, std::set<Hash>>> shapes;
  Stopwatch since_first_launch;
  double capturing_seconds = 0;
  /// Whether a launch has been left out since the last capture, and so may still be running.
  bool has_backlog = false;
  std::deque<std::tuple<cl_event, KernelCounts*, const cl_icd_dispatch*>> untimed;
};

Ledger& ledger() {
  static auto* const one = new Ledger();
  return *one;
}

class LaunchCapture {
 public:
  /// It `is_alone` if this thread holds the launches.
  LaunchCapture(Launch& launch, KernelHistory& history, bool is_alone)
      : launch_(launch), history_(history), is_alone_(is_alone) {
    for (ArgumentRecord& argument : record_.arguments) {
      argument.sampler = sampler_named(argument.value);
      const std::optional<MemoryObject> object = memory_named(argument.value);
      if (!object) continue;
      const std::size_t index =
          std::ranges::find(memory_, object->handle, &MemoryObject::handle) - memory_.begin();
      if (index == memory_.size()) memory_.push_back(*object);
      argument.memory = index;
    }
  }

  /// Stores the memory and logs the launch, unless it is to be left out.
  std::optional<Omission> begin() {
    if (const auto omission = sample()) return omission;
    // Reads would wait for the queue's other work too, but that must not count as capturing.
    std::set<cl_command_queue> queues;
    if (ledger().has_backlog || has_user_events()) queues.insert(launch_.queue);
    for (const MemoryObject& each : memory_) {
      writes_ += each.allocation->writes_enqueued;
      const auto writers = each.allocation->queues.lock();
      queues.insert(writers->begin(), writers->end());
    }
    const Stopwatch waiting;
    if (!settle(queues, launch_.waits, launch_.queue)) {
      ledger().capturing_seconds += waiting.seconds();
      return Omission::waiting;
    }
    std::vector<Chunks> contents;
    if (const auto omission = store_all(contents)) return omission;
    for (std::size_t index = 0; index < memory_.size(); ++index) {
      MemoryRecord& memory = record_.memory.emplace_back(memory_[index].record);
      memory.is_set = is_set(*memory_[index].allocation);
      memory.contents = std::move(contents[index]);
      memory_[index].allocation->queues.lock()->clear();
    }
    ledger().has_backlog = false;
    store().log("launch", record_);
    return std::nullopt;
  }

  /// The event is null if the driver refused the launch.
  std::optional<Omission> end(cl_event event) {
    ResultRecord result{record_.number};
    std::optional<Omission> omission;
    if (event != nullptr) {
      const cl_int waited = below->clWaitForEvents(1, &event);
      const auto status =
          ask<cl_int>(below->clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
      result.status = status < 0 ? status : waited;
      add_time(event, history_.counts());
      if (result.status == CL_SUCCESS) omission = store_all(result.contents);
      if (result.status == CL_SUCCESS && !omission) note_inputs(result.contents);
    }
    result.is_withdrawn = event == nullptr || omission.has_value();
    store().log("result", result);
    return omission;
  }

  cl_int enqueue(cl_event* event, bool is_captured) const {
    if (is_alone_ && !is_captured) ledger().has_backlog = true;
    // To a capture on another thread, it is like a transfer.
    const int writes = is_alone_ ? 0 : 1;
    for (const MemoryObject& each : memory_) each.allocation->writes_begun += writes;
    const cl_int status = launch_.enqueue(event);
    for (const MemoryObject& each : memory_) {
      if (!is_alone_ || !history_.inputs.contains(each.allocation->number) || !is_large_input(each))
        each.allocation->touch(is_captured ? nullptr : launch_.queue);
      each.allocation->writes_enqueued += writes;
    }
    return status;
  }

  /// What was new in it stays new if it was missed, but only a few times.
  void remember(bool is_missed) const {
    constexpr std::size_t max_misses = 3;
    if (is_sampled_ && (!is_missed || ++history_.misses > max_misses))
      ledger().shapes[history_.identity][shape()].insert(scalars());
  }

 private:
  // Some kernels write read-only buffers, though OpenCL forbids it, so the flag is not enough.
  void note_inputs(const std::vector<Chunks>& results) const {
    for (std::size_t index = 0; index < results.size(); ++index) {
      const MemoryRecord& memory = record_.memory[index];
      if (memory.contents != results[index]) memory_[index].allocation->may_change_unseen = true;
      // Memory that stays zero may have been cleared.
      if (is_large_input(memory_[index]) && std::ranges::max(memory.contents) != 0)
        history_.inputs.insert(memory.allocation);
    }
  }

  Hash shape() const {
    std::string text;
    const auto add = [&](std::size_t number) { text += std::to_string(number) + ' '; };
    for (const auto* sizes : {&record_.global, &record_.local}) std::ranges::for_each(*sizes, add);
    for (const ArgumentRecord& argument : record_.arguments) {
      add(argument.memory ? memory_[*argument.memory].record.bytes : argument.size);
      add(argument.memory.value_or(0));
    }
    return hash_of(text);
  }

  Hash scalars() const {
    std::string text;
    for (const std::size_t offset : record_.offset) text += std::to_string(offset) + ' ';
    for (const ArgumentRecord& argument : record_.arguments) {
      if (!argument.memory) text += argument.value;
    }
    return hash_of(text);
  }

  Novelty novelty() const {
    const auto& shapes = ledger().shapes[history_.identity];
    const auto known = shapes.find(shape());
    if (known == shapes.end()) return shapes.empty() ? Novelty::kernel : Novelty::shape;
    return known->second.contains(scalars()) ? Novelty::nothing : Novelty::scalars;
  }

  std::optional<Omission> sample() {
    if (!is_chosen(store().settings, history_.name, record_.number)) return Omission::not_chosen;
    if (history_.omission || launch_.omission)
      return history_.omission ? history_.omission : launch_.omission;
    if (!is_alone_) return is_in_callback ? Omission::in_callback : Omission::waiting;
    record_.novelty = novelty();
    const double spent = ledger().capturing_seconds;
    allowance_ = Allowance::of(record_.novelty, store().settings,
                               ledger().since_first_launch.seconds() - spent);
    if (spent > allowance_.seconds) return Omission::time;
    if (store().bytes_used() > allowance_.bytes) return Omission::disk;
    // One launch that is too large must leave room for others.
    allowance_.bytes -= (allowance_.bytes - store().bytes_used()) / 4;
    is_sampled_ = true;
    return std::nullopt;
  }

  std::optional<Omission> store_all(std::vector<Chunks>& contents) const {
    const Stopwatch storing;
    const std::optional<Omission> omission =
        store_contents(launch_.queue, memory_, allowance_.bytes, contents);
    std::uint64_t writes = 0;
    for (const MemoryObject& each : memory_) writes += each.allocation->writes_begun;
    ledger().capturing_seconds += storing.seconds();
    return !omission && writes != writes_ ? Omission::concurrent : omission;
  }

  Launch& launch_;
  LaunchRecord& record_ = launch_.record;
  KernelHistory& history_;
  bool is_alone_;
  bool is_sampled_ = false;
  std::vector<MemoryObject> memory_;
  Allowance allowance_;
  /// The transfers into its memory that were enqueued before it.
  std::uint64_t writes_ = 0;
};

// An event slows a launch, so only some of a great many get one.
bool is_worth_timing(const KernelCounts& counts) {
  constexpr std::size_t max_untimed = 4096;
  return ledger().untimed.size() < max_untimed &&
         (counts.launches < 1000 || counts.launches % 16 == 0);
}

}  // namespace

cl_int make_launch(Launch launch, cl_event* event) {
  const auto held = hold_launches();
  if (held) ledger().time_earlier_launches();
  KernelHistory* history =
      history_of(launch.kernel,
                 ask<cl_device_id>(below->clGetCommandQueueInfo, launch.queue, CL_QUEUE_DEVICE));
  launch.record.number = ++store().counts->launches;
  if (history == nullptr) return launch.enqueue(event);
  KernelCounts& counts = history->counts();
  ++counts.launches;
  counts.last_number = launch.record.number;
  launch.record.slot = history->slot;
  launch.record.process = getpid();

  LaunchCapture capture(launch, *history, held.owns_lock());
  std::optional<Omission> omission = capture.begin();
  const bool is_captured = !omission;
  // It is counted first, because the launch may crash.
  if (omission) leave_out(counts, *omission);
  const bool is_timed = !is_captured && held && is_worth_timing(counts);
  cl_event own = nullptr;
  const cl_int status =
      capture.enqueue(is_captured || is_timed || event != nullptr ? &own : nullptr, is_captured);
  if (status != CL_SUCCESS) {
    if (omission) --counts.left_out.at(static_cast<std::size_t>(*omission));
    leave_out(counts, Omission::refused);
    counts.refusal = status;
    if (is_captured) capture.end(nullptr);
    capture.remember(true);
    return status;
  }
  if (is_captured && (omission = capture.end(own))) leave_out(counts, *omission);
  capture.remember(omission.has_value());
  if (is_timed) {
    below->clRetainEvent(own);
    ledger().untimed.emplace_back(own, &counts, below);
  }
  if (event != nullptr) *event = own;
  if (event == nullptr && own != nullptr) below->clReleaseEvent(own);
  return status;
}

void count_launch(cl_kernel kernel, Omission omission) {
  auto* program = ask<cl_program>(below->clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
  const auto devices = ask_list<cl_device_id>(below->clGetProgramInfo, program, CL_PROGRAM_DEVICES);
  ++store().counts->launches;
  if (const KernelHistory* history = history_of(kernel, devices.empty() ? nullptr : devices[0])) {
    ++history->counts().launches;
    leave_out(history->counts(), omission);
  }
}

}  // namespace clproof::recorder
