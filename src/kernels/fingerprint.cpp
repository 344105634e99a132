#include "kernels/fingerprint.hpp"

#include "core/base/environment.hpp"
#include "core/base/input_file.hpp"
#include "core/base/text.hpp"
#include "core/runtime/program_file.hpp"
#include "core/runtime/quirks.hpp"

namespace clproof::kernels {
namespace {

namespace fs = std::filesystem;

fs::file_time_type time_of(const fs::path& path) {
  std::error_code ignored;
  return last_write_time(path, ignored);
}

[[noreturn]] void refuse_change(const std::string& what) {
  throw UnusableKernel(what + " changed during the run; run it again");
}

}  // namespace

std::string digest_of_contents(const KernelDescription& description, const KernelSource& source) {
  std::string all = description.digest + digest(description.code.text) + source.headers.digest;
  for (const fs::path& path : description.data_files()) {
    InputFile data(path);
    for (std::string block; !(block = data.read(1U << 20U)).empty();) all += digest(block);
  }
  return digest(all);
}

std::string fingerprint_of(const KernelRequest& request, const KernelSource& source) {
  nlohmann::json all = nlohmann::json::array({request.contents_digest});
  if (!source.headers.is_complete) all.push_back(digest(source.text));
  for (const char* variable : quirks::option_variables)
    all.push_back(digest(environment(variable)));
  if (!request.reference_points.empty()) all.push_back(request.reference_macros(0));
  if (request.reference_device) {
    const DeviceInfo device = request.reference_device->open().info();
    all.push_back({*request.reference_device, digest(device.name + device.driver_version)});
  }
  return digest(all.dump());
}

PinnedFiles::PinnedFiles(const KernelRequest& request, const KernelSource& source) {
  if (request.contents_digest.empty()) return;
  const KernelDescription& description = request.description;
  for (const std::vector<fs::path>& paths : {description.data_files(), source.headers.files}) {
    for (const fs::path& path : paths) times_[path] = time_of(path);
  }
  if (digest_of_contents(description, source) != request.contents_digest)
    refuse_change(description.location.prefix() + "the kernel's source, a header or a data file");
}

void PinnedFiles::require_unchanged() const {
  for (const auto& [path, time] : times_) {
    if (time_of(path) != time) refuse_change(quote(path.string()));
  }
}

}  // namespace clproof::kernels
