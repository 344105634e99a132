#include <clproof/error.hpp>
#include "core/base/input_file.hpp"
#include "core/base/output_file.hpp"
#include "core/runtime/program_file.hpp"
#include "mandelbrot/rendering/orbit.hpp"

#include <fmt/core.h>

#include <sstream>

// An orbit's file is a line of text, padded to a fixed size, then its points and its state as they
// are in memory. The line has the format, the sizes of the two and a checksum.

namespace clproof::mandelbrot {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view orbit_format = "clproof-orbit-1";
constexpr std::size_t header_bytes = 128;

std::string_view bytes_of(const auto& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof values[0]};
}

std::string header_of(std::span<const OrbitPoint> points, std::span<const double> state) {
  const std::string line = fmt::format("{} {} {} {}{}", orbit_format, points.size(), state.size(),
                                       digest(bytes_of(points)), digest(bytes_of(state)));
  return fmt::format("{:{}}\n", line, header_bytes - 1);
}

template <class T>
std::vector<T> read_values(InputFile& file, std::uint64_t count) {
  std::vector<T> values(std::min(count, file.size().value_or(0) / sizeof(T)));
  file.read(std::span(reinterpret_cast<char*>(values.data()), values.size() * sizeof(T)));
  return values;
}

}  // namespace

OrbitCache::OrbitCache(const fs::path& cache_directory, std::uint64_t max_bytes)
    : folder_(cache_directory.empty() ? fs::path() : cache_directory / "orbits"),
      max_bytes_(max_bytes) {}

fs::path OrbitCache::path_of(const ExactPoint& c, long bits) const {
  return folder_ /
         digest(fmt::format("{} {} {} {}", orbit_format, bits, c.x.get_str(16), c.y.get_str(16)));
}

std::optional<StoredOrbit> OrbitCache::load(const ExactPoint& c, long bits) const {
  if (folder_.empty()) return std::nullopt;
  const fs::path path = path_of(c, bits);
  try {
    InputFile file(path);
    const std::string header = file.read(header_bytes);
    std::string format;
    std::uint64_t points = 0;
    std::uint64_t digits = 0;
    std::istringstream(header) >> format >> points >> digits;
    StoredOrbit orbit;
    orbit.points = read_values<OrbitPoint>(file, points);
    orbit.state = read_values<double>(file, digits);
    if (header != header_of(orbit.points, orbit.state)) return std::nullopt;
    std::error_code ignored;
    fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
    return orbit;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

void OrbitCache::store(const ExactPoint& c, long bits, std::span<const OrbitPoint> points,
                       std::span<const double> state) const {
  // One orbit may not push out all the rest.
  if (folder_.empty() || points.size_bytes() > max_bytes_ / 2) return;
  try {
    make_folder(folder_);
    OutputFile file(path_of(c, bits));
    file.write(header_of(points, state));
    file.write(bytes_of(points));
    file.write(bytes_of(state));
    file.commit();
    trim();
  } catch (const OutputError&) {
    // The next run computes it again.
  } catch (const fs::filesystem_error&) {
    // Another process is trimming too.
  }
}

void OrbitCache::trim() const {
  std::vector<std::pair<fs::file_time_type, fs::path>> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    if (entry.is_regular_file()) files.emplace_back(entry.last_write_time(), entry.path());
  }
  std::sort(files.rbegin(), files.rend());
  std::uint64_t total = 0;
  for (const auto& [used, path] : files) {
    total += fs::file_size(path);
    if (total > max_bytes_) fs::remove(path);
  }
}

}  // namespace clproof::mandelbrot
