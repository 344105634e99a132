#include "kernels/capture/surroundings.hpp"

#include <clproof/error.hpp>
#include <clproof/program.hpp>
#include "core/base/environment.hpp"
#include "core/base/text.hpp"
#include "core/runtime/drivers.hpp"
#include "core/runtime/quirks.hpp"

#include <sys/stat.h>
#include <unistd.h>

namespace clproof::kernels::capture {
namespace {

namespace fs = std::filesystem;

using Variables = std::map<std::string, std::string>;

// It is empty if it cannot be had. A cache only saves time, so no failure here is an error.
fs::path source_folder() {
  const fs::path cache = default_cache_directory();
  if (cache.empty()) return {};
  std::error_code ignored;
  const fs::path folder = absolute(cache / "sources", ignored);
  create_directories(cache, ignored);
  mkdir(folder.c_str(), S_IRWXU);
  const auto oldest = fs::file_time_type::clock::now() - std::chrono::days(90);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.last_write_time(ignored) < oldest) remove(entry, ignored);
  }
  return is_directory(folder, ignored) ? folder : "";
}

// Binaries that a program cached before it was ever captured have no source. Some programs can be
// told to ignore theirs, and the others are shown a cache folder that has all but theirs.
void hide_known_caches(const std::vector<std::string>& command, const fs::path& mirror,
                       Variables& variables) {
  variables["PYOPENCL_NO_CACHE"] = "1";
  variables["OPENCV_OPENCL_CACHE_ENABLE"] = "0";
  constexpr std::array hidden{"darktable", "hashcat"};
  std::error_code ignored;
  const fs::path caches = absolute(default_cache_directory().parent_path(), ignored);
  // What is new in the mirror is lost, so no other program gets it.
  const auto is_in_use = [&](const char* name) {
    return exists(caches / name, ignored) &&
           std::ranges::any_of(command, [&](const std::string& word) {
             return word.find(name) != std::string::npos;
           });
  };
  if (std::ranges::none_of(hidden, is_in_use)) return;
  create_directory(mirror);
  for (const fs::directory_entry& entry : fs::directory_iterator(caches, ignored)) {
    const fs::path name = entry.path().filename();
    if (std::ranges::count(hidden, name.string()) == 0) create_symlink(entry, mirror / name);
  }
  variables["XDG_CACHE_HOME"] = mirror;
}

std::string joined(const std::string& first, const std::string& second) {
  return first + (first.empty() || second.empty() ? "" : ":") + second;
}

}  // namespace

Surroundings::Surroundings(const CaptureRequest& request, const fs::path& folder)
    : settings(request.settings) {
  const std::string recorder = request.recorder;
  if (recorder.find(':') != std::string::npos)
    throw UnavailableError("OpenCL's loader cannot take a path with a colon: " + quote(recorder));
  settings.max_bytes = std::min<std::uint64_t>(settings.max_bytes, space(folder).available / 2);
  settings.source_folder = source_folder();
  settings.drivers = driver_libraries();
  // The last layer is the nearest to the program.
  settings.lists = {
      {"OPENCL_LAYERS", joined(environment("OPENCL_LAYERS"), recorder)},
      {quirks::driver_list_variable, joined(recorder, environment(quirks::driver_list_variable))}};

  Variables changed = settings.lists;
  changed[folder_variable] = folder;
  hide_known_caches(request.command, folder / "caches", changed);
  for (char** each = environ; *each != nullptr; ++each) {
    const std::string variable = *each;
    if (!changed.contains(variable.substr(0, variable.find('=')))) variables.push_back(variable);
  }
  for (const auto& [name, value] : changed) variables.emplace_back(name + '=') += value;
}

}  // namespace clproof::kernels::capture
