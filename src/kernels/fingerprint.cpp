#include "kernels/fingerprint.hpp"

#include "core/base/environment.hpp"
#include "core/base/input_file.hpp"
#include "core/runtime/program_file.hpp"
#include "core/runtime/quirks.hpp"
#include "kernels/expressions/space.hpp"

namespace clproof {
namespace {

namespace fs = std::filesystem;

std::string digest_of_contents(const KernelFile& file, const KernelSource& source) {
  std::string all = file.digest + digest(file.code.text) + source.headers.digest;
  for (const fs::path& path : file.data_files()) {
    InputFile data(path);
    for (std::string block; !(block = data.read(1U << 20U)).empty();) all += digest(block);
  }
  return digest(all);
}

bool may_compute_reference(const KernelFile& file) {
  const auto& all = file.arguments;
  const auto expects = [](const auto& each) { return each.second.expect.has_value(); };
  return file.reference || std::none_of(all.begin(), all.end(), expects) ||
         std::any_of(all.begin(), all.end(),
                     [&](const auto& each) { return each.second.output && !expects(each); });
}

fs::file_time_type time_of(const fs::path& path) {
  std::error_code ignored;
  return last_write_time(path, ignored);
}

[[noreturn]] void refuse_change(const std::string& what) {
  throw UnusableKernel(what + " changed during the run; run it again");
}

}  // namespace

std::string pin_request(KernelRequest& request, const KernelFile& file, const std::string& flags) {
  const KernelSource source(file, flags);
  request.contents = digest_of_contents(file, source);
  nlohmann::json all = nlohmann::json::array({request.contents});
  if (!source.headers.is_complete) all.push_back(digest(source.text));
  for (const char* variable : quirks::option_variables)
    all.push_back(digest(environment(variable)));
  if (may_compute_reference(file)) all.push_back(default_macros(file));
  if (request.reference_device) {
    const DeviceInfo device = request.reference_device->open().info();
    all.push_back({*request.reference_device, digest(device.name + device.driver_version)});
  }
  return digest(all.dump());
}

PinnedFiles::PinnedFiles(const KernelRequest& request, const KernelFile& file,
                         const KernelSource& source) {
  if (request.contents.empty()) return;
  for (const std::vector<fs::path>& paths : {file.data_files(), source.headers.files}) {
    for (const fs::path& path : paths) times_[path] = time_of(path);
  }
  if (digest_of_contents(file, source) != request.contents)
    refuse_change(quote(request.path) + ", or a file that it names,");
}

void PinnedFiles::require_unchanged() const {
  for (const auto& [path, time] : times_) {
    if (time_of(path) != time) refuse_change(quote(path.string()));
  }
}

}  // namespace clproof
