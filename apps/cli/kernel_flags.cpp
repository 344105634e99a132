#include "kernel_flags.hpp"

#include <clproof/error.hpp>
#include "common/console.hpp"
#include "core/base/text.hpp"
#include "kernels/source.hpp"

namespace clproof {

void KernelFlags::declare(Arguments& arguments, bool timed) {
  files_ = arguments.files();
  arguments.section("Kernel files");
  arguments.repeated(
      "--set", "NAME=VALUE,...", "Give parameters these values", [this](const std::string& text) {
        for (const std::string& pair : split(text, ", ")) {
          const std::size_t equals = pair.find('=');
          if (equals == std::string::npos || !is_macro_value(pair.substr(equals + 1)))
            throw InputError(quote(pair) + " is not NAME=VALUE");
          common_.fixed[pair.substr(0, equals)] = pair.substr(equals + 1);
        }
      });
  arguments.option("--reference-device", "P[:D]",
                   "Compute the outputs that a file lacks on platform P, device D",
                   [this](const std::string& text) {
                     const std::size_t colon = text.find(':');
                     common_.reference_device = {whole_number32(text.substr(0, colon), 0),
                                                 colon == std::string::npos
                                                     ? 0
                                                     : whole_number32(text.substr(colon + 1), 0)};
                   });
  if (timed)
    arguments.flag("--cold-cache", "Empty the device's caches before each timed run",
                   common_.cold_cache);
}

std::vector<ChosenKernel> KernelFlags::take_files(std::vector<std::string>& patterns,
                                                  const std::string& compiler_flags,
                                                  bool resumes) const {
  std::vector<ChosenKernel> kernels = take_kernel_files(patterns, common_);
  if (kernels.empty() && common_ != KernelRequest()) {
    throw InputError("--reference-device and --cold-cache are only for kernel files; name one");
  }
  for (const ChosenKernel& kernel : kernels) {
    files_->add_input("a kernel file", kernel.request.path);
    const Headers headers = KernelSource(kernel.file, compiler_flags).headers;
    for (const auto& paths : {{kernel.file.code.path}, kernel.file.data_files(), headers.files}) {
      for (const std::filesystem::path& path : paths)
        files_->add_input("an input of " + kernel.name, path);
    }
    if (resumes && !headers.is_complete)
      warn(kernel.name + " always runs again, because only a preprocessor could list its headers");
  }
  files_->check();
  if (common_.reference_device) common_.reference_device->open();
  return kernels;
}

}  // namespace clproof
