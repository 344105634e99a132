#pragma once

#include "core/runtime/image_json.hpp"

#include <atomic>
#include <map>

// What `diagnose` and the recorder, which it loads into a program, tell each other through the
// files of one private folder. This is not a stored format. The recorder links none of clproof, so
// all that they share is in headers.

namespace clproof::kernels::capture {

inline constexpr const char* folder_variable = "CLPROOF_CAPTURE";
inline constexpr const char* settings_file = "settings";
inline constexpr const char* counts_file = "counts";
/// Each entry is a length of 8 bytes, and then an object of CBOR, whose key names a record below.
inline constexpr const char* log_file = "log";
inline constexpr const char* data_file = "data";

/// `diagnose` makes this file once it has read a program's headers, which may soon be gone.
inline std::string receipt_file(std::uint64_t program) { return "read-" + std::to_string(program); }

struct Settings {
  /// Globs, and ranges of the launches' numbers. Either list may be empty, to choose all.
  std::vector<std::string> kernels;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> launches;
  std::uint64_t max_bytes = std::uint64_t{4} << 30U;
  /// Where the source of each binary that a program took is kept. It may be empty.
  std::string source_folder;
  /// The drivers' libraries, for a loader with no layers.
  std::vector<std::string> drivers;
  /// The variables that list the recorder for a loader, with their values.
  std::map<std::string, std::string> lists;
};

/// Why a launch was left out. Those from `unfinished` on are not the recorder's.
enum class Omission {
  not_chosen,
  time,
  disk,
  shared_virtual_memory,
  spir_v,
  binary,
  extension,
  in_callback,
  waiting,
  concurrent,
  unreadable,
  refused,
  unfinished,
  after_failure,
  obstacle,
  interrupted,
  count
};

/// The launches of one kernel by one process.
struct KernelCounts {
  std::atomic<std::uint64_t> launches;
  std::atomic<std::uint64_t> last_number;
  /// The device's time for some of them.
  std::atomic<std::uint64_t> timed;
  std::atomic<std::uint64_t> nanoseconds;
  /// The error code of the last one that the driver refused.
  std::atomic<int> refusal;
  std::array<std::atomic<std::uint64_t>, static_cast<std::size_t>(Omission::count)> left_out;
};

/// Every process maps this, so a crash loses none of it.
struct Counts {
  std::atomic<std::uint64_t> launches;
  std::atomic<std::uint64_t> failed_builds;
  std::atomic<std::uint64_t> programs;
  std::atomic<std::uint64_t> kernels;
  std::atomic<std::uint64_t> log_bytes;
  std::atomic<std::uint64_t> data_bytes;
  std::array<KernelCounts, 1 << 17> of_kernels;
};

struct DeviceRecord {
  auto operator<=>(const DeviceRecord&) const = default;

  std::string platform;
  std::string name;
  std::size_t index = 0;
};

/// One source, as it was compiled.
struct Unit {
  std::string source;
  std::string options;
  /// The program's current folder.
  std::string folder;
  /// Those that clCompileProgram was given, by name.
  std::map<std::string, std::string> headers;
  /// The values of `quirks::option_variables`.
  std::map<std::string, std::string> variables;
};

/// "build", which comes before the driver builds it. Afterwards, "built" has its id.
struct BuildRecord {
  bool may_read_headers() const {
    return std::ranges::any_of(units, [](const Unit& unit) {
      return unit.source.find("include") != std::string::npos ||
             unit.options.find("-i") != std::string::npos;
    });
  }

  std::uint64_t id = 0;
  DeviceRecord device;
  std::vector<Unit> units;
  std::string link_options;
  /// Why it has no source.
  std::optional<Omission> omission;
};

/// "kernel", which comes before its first launch.
struct KernelRecord {
  /// Its place among the counts.
  std::size_t slot = 0;
  std::uint64_t build = 0;
  std::string name;
  DeviceRecord device;
};

inline constexpr std::size_t chunk_bytes = 64 << 10;
/// Where each chunk of some memory is in the data file, counting from 1. A chunk of zeros has 0.
struct Chunks : std::vector<std::uint64_t> {};

// As a list of numbers, they would be most of the cost of capturing a launch.
inline void to_json(nlohmann::json& json, const Chunks& chunks) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(chunks.data());
  json = nlohmann::json::binary({bytes, bytes + chunks.size() * sizeof(std::uint64_t)});
}

inline void from_json(const nlohmann::json& json, Chunks& chunks) {
  const std::vector<std::uint8_t>& bytes = json.get_binary();
  chunks.resize(bytes.size() / sizeof(std::uint64_t));
  std::ranges::copy(bytes, reinterpret_cast<std::uint8_t*>(chunks.data()));
}

struct MemoryRecord {
  /// Sub-buffers of one buffer have its number, and their origins in it.
  std::uint64_t allocation = 0;
  std::size_t origin = 0;
  std::size_t bytes = 0;
  /// Whether anything may have written it.
  bool is_set = true;
  bool is_read_only = false;
  std::optional<ImageShape> image;
  Chunks contents;
};

struct ArgumentRecord {
  /// What clSetKernelArg was given. The value is empty for a null pointer.
  std::size_t size = 0;
  std::string value;
  /// Its index among the launch's memory.
  std::optional<std::size_t> memory;
  std::optional<SamplerModes> sampler;
};

/// "result". A launch that has none never ended.
struct ResultRecord {
  std::uint64_t number = 0;
  /// The error that the launch ended in.
  int status = 0;
  /// Whether the driver would not enqueue it, or it was left out after all.
  bool is_withdrawn = false;
  std::vector<Chunks> contents;
};

/// What a launch has that no earlier one had. A `shape` is the sizes of its range and its memory.
enum class Novelty { nothing, scalars, shape, kernel };

/// "launch", which comes before the driver gets it.
struct LaunchRecord {
  /// All the launches of all the processes count from 1.
  std::uint64_t number = 0;
  std::size_t slot = 0;
  int process = 0;
  Novelty novelty = Novelty::nothing;
  std::vector<std::size_t> global;
  std::vector<std::size_t> local;
  std::vector<std::size_t> offset;
  std::vector<ArgumentRecord> arguments;
  std::vector<MemoryRecord> memory;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Settings, kernels, launches, max_bytes, source_folder, drivers,
                                   lists)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceRecord, platform, name, index)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Unit, source, options, folder, headers, variables)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BuildRecord, id, device, units, link_options, omission)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelRecord, slot, build, name, device)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MemoryRecord, allocation, origin, bytes, is_set, is_read_only,
                                   image, contents)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ArgumentRecord, size, value, memory, sampler)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ResultRecord, number, status, is_withdrawn, contents)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LaunchRecord, number, slot, process, novelty, global, local,
                                   offset, arguments, memory)

}  // namespace clproof::kernels::capture
