#include "soak/device_soak.hpp"

#include <algorithm>

namespace clproof {
namespace {

// Short enough that each load meets every temperature, and that a short run has many samples.
double turn_seconds(double duration) { return std::clamp(duration / 100, 0.1, 1.0); }

}  // namespace

DeviceSoak::DeviceSoak(DeviceWorker& worker, SoakRecord& record, const SoakSettings& settings)
    : worker_(worker), record_(record), settings_(settings), usual_seconds_(settings.loads.size()) {
  for (const LoadInfo& load : settings.loads)
    record.loads.push_back({.name = load.name,
                            .unit = load.unit,
                            .rates = RateHistory(record.device.type == DeviceType::cpu)});
  record.wanted_bytes = settings.memory_bytes.value_or(default_memory_bytes(record.device));
  if (settings.memory_fraction) {
    record.wanted_bytes = static_cast<std::uint64_t>(
        *settings.memory_fraction * static_cast<double>(record.device.global_memory_bytes));
  }
  record.wanted_bytes = std::min(record.wanted_bytes, record.device.global_memory_bytes);
  start_turn();
}

bool DeviceSoak::advance(const Announcer& announce) {
  if (record_.finished || record_.stoppage() != nullptr) return false;
  record_.seconds = clock_.seconds();
  const std::optional<Response> response = worker_.poll();
  if (deadline_) watch_for_stall();
  if (!response) return true;
  const Reply<TurnJob> reply(*response);
  if (!reply.result) {
    record_.loads[load_index()].stoppage = {now(), reply.fault};
    announce(record_, reply.fault.detail);
    return false;
  }
  take(*reply.result, announce);
  usual_seconds_[load_index()] =
      std::max(record_.seconds - turn_began_, turn_seconds(settings_.duration));
  if (++turns_ == record_.loads.size()) deadline_ = record_.seconds + settings_.duration;
  // However short the duration, each load gets a rate.
  record_.finished = turns_ >= 2 * record_.loads.size() && record_.seconds >= deadline_;
  if (!record_.finished) start_turn();
  return !record_.finished;
}

double DeviceSoak::fraction_done() const {
  if (record_.stoppage() != nullptr) return 1;
  return deadline_ ? std::min(record_.seconds / *deadline_, 1.0) : 0;
}

void DeviceSoak::start_turn() {
  const double usual = turn_seconds(settings_.duration);
  turn_began_ = record_.seconds;
  worker_.send(Request::of(TurnJob{
                   .device = {record_.device.platform_index, record_.device.index},
                   .flags = settings_.flags,
                   .use_cache = settings_.use_cache,
                   .seed = settings_.seed,
                   .memory_bytes = record_.wanted_bytes,
                   .load = record_.loads[load_index()].name,
                   .seconds = deadline_ ? std::min(usual, *deadline_ - record_.seconds) : 0}),
               settings_.timeout);
}

// One long turn would not move a median.
void DeviceSoak::watch_for_stall() {
  // More than a suspension adds to the clock.
  constexpr double slack = 2;
  const std::size_t index = load_index();
  const double taken = record_.seconds - turn_began_;
  std::optional<Stall>& stall = record_.loads[index].stall;
  if (taken > 2 * usual_seconds_[index] + slack && (!stall || taken > stall->seconds))
    stall = {turn_began_, taken};
}

void DeviceSoak::take(const TurnResult& turn, const Announcer& announce) {
  LoadRecord& load = record_.loads[load_index()];
  load.skip_reason = turn.skip_reason;
  load.passes += turn.passes;
  load.wrong_passes += turn.wrong_passes;
  record_.covered_bytes = std::max(record_.covered_bytes, turn.covered_bytes);
  if (deadline_ && turn.rate > 0) load.rates.add({turn_began_, turn.rate});
  for (std::size_t index = 0; index < turn.findings.size(); ++index) {
    if (index == load.errors.size()) {
      // A new finding ends its turn, so this is when it was made.
      load.errors.push_back({now(), turn.findings[index]});
      announce(record_, load.name + ": " + error_text(load.errors.back()));
    }
    load.errors[index].finding = turn.findings[index];
  }
}

SoakTime DeviceSoak::now() const { return {record_.seconds, std::time(nullptr)}; }

}  // namespace clproof
