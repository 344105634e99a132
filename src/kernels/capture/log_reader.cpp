#include "kernels/capture/log_reader.hpp"

#include <clproof/error.hpp>
#include "core/base/output_file.hpp"
#include "core/runtime/program_file.hpp"

namespace clproof::kernels::capture {
namespace {

template <class T>
void read_at(std::ifstream& file, std::uint64_t position, T* values, std::size_t count = 1) {
  file.clear();
  file.seekg(static_cast<std::streamoff>(position));
  file.read(reinterpret_cast<char*>(values), static_cast<std::streamsize>(count * sizeof(T)));
}

void add_counts(const KernelCounts& counts, CapturedKernel& kernel) {
  kernel.launches += counts.launches;
  kernel.last_number = std::max<std::uint64_t>(kernel.last_number, counts.last_number);
  if (counts.refusal != 0) kernel.refusal = counts.refusal;
  kernel.timed += counts.timed;
  kernel.seconds += 1e-9 * static_cast<double>(counts.nanoseconds);
  for (std::size_t omission = 0; omission < counts.left_out.size(); ++omission) {
    if (const std::uint64_t count = counts.left_out.at(omission); count > 0)
      kernel.left_out[static_cast<Omission>(omission)] += count;
  }
}

}  // namespace

LogReader::LogReader(std::filesystem::path folder, const Settings& settings)
    : folder_(std::move(folder)) {
  for (const char* name : {counts_file, log_file, data_file}) write_file(folder_ / name, "");
  resize_file(folder_ / counts_file, sizeof(Counts));
  write_file(folder_ / settings_file, cbor_of(settings));
}

void LogReader::add_build(const BuildRecord& build) {
  builds_.emplace(build.id, Build{KeptSource(build, folder_), build.device});
  if (build.may_read_headers()) std::ofstream(folder_ / receipt_file(build.id)).close();
}

void LogReader::add_result(ResultRecord result) {
  running_.erase(result.number);
  const auto launch = launches_.find(result.number);
  if (launch == launches_.end()) return;
  if (result.is_withdrawn) {
    launches_.erase(launch);
  } else if (result.status == CL_SUCCESS) {
    launch->second.results = std::move(result.contents);
  } else {
    launch->second.fault =
        fault_of(std::make_exception_ptr(OpenClError(result.status, "the launch", "")));
    launch->second.fault->phase = Phase::launch;
  }
}

void LogReader::read() {
  // It is opened late, so that the program does not inherit it.
  if (!log_.is_open()) log_.open(folder_ / log_file, std::ios::binary);
  const std::uint64_t size = file_size(folder_ / log_file);
  for (std::uint64_t length = 0; size - position_ >= sizeof length;) {
    read_at(log_, position_, &length);
    if (size - position_ - sizeof length < length) return;
    std::string bytes(length, '\0');
    read_at(log_, position_ + sizeof length, bytes.data(), length);
    position_ += sizeof length + length;
    const nlohmann::json entry = parse_cbor(bytes);
    const std::string& key = entry.begin().key();
    const nlohmann::json& body = entry.front();
    if (key == "build") add_build(body);
    if (key == "built") builds_.at(body).has_ended = true;
    if (key == "kernel") kernels_[body.at("slot")] = body;
    if (key == "result") add_result(body);
    if (key != "launch") continue;
    running_[body.at("number")] = body.at("process");
    launches_[body.at("number")].record = body;
  }
}

void LogReader::finish(Capture& capture) {
  read();
  std::ifstream counts(folder_ / counts_file, std::ios::binary);
  std::map<std::tuple<std::string, DeviceRecord, CapturedSource>, std::size_t> places;
  const auto place_of = [&](const std::string& name, const DeviceRecord& device,
                            const CapturedSource& source) {
    const auto [place, is_new] = places.try_emplace({name, device, source}, places.size());
    if (is_new) capture.kernels.push_back({name, device, source});
    return place->second;
  };
  std::map<std::size_t, std::size_t> slots;
  for (const auto& [slot, record] : kernels_) {
    KernelCounts own{};
    read_at(counts, offsetof(Counts, of_kernels) + slot * sizeof own, &own);
    if (own.launches == 0) continue;
    slots[slot] = place_of(record.name, record.device, builds_.at(record.build).kept.source());
    add_counts(own, capture.kernels[slots[slot]]);
  }
  for (auto& [number, launch] : launches_) {
    if (const auto slot = slots.find(launch.record.slot); slot != slots.end())
      capture.kernels[slot->second].captured.push_back(std::move(launch));
  }
  for (const auto& [id, build] : builds_) {
    if (!build.has_ended && !build.kept.source().text.empty())
      place_of("", build.device, build.kept.source());
  }
  read_at(counts, offsetof(Counts, failed_builds), &capture.failed_builds);
  capture.data = folder_ / data_file;
  capture.bytes = file_size(capture.data) + position_;
}

}  // namespace clproof::kernels::capture
