#include "kernel_flags.hpp"

#include <clproof/error.hpp>
#include "common/console.hpp"
#include "core/base/text.hpp"
#include "kernels/kernel_files.hpp"

namespace clproof {

DeviceAddress parse_device_address(const std::string& text) {
  const std::size_t colon = text.find(':');
  return {whole_number32(text.substr(0, colon), 0),
          colon == std::string::npos ? 0 : whole_number32(text.substr(colon + 1), 0)};
}

void KernelFlags::declare(Arguments& arguments, bool timed) {
  files_ = arguments.files();
  arguments.section("Kernel files");
  arguments.repeated(
      "--set", "NAME=VALUE,...", "Give parameters these values", [this](const std::string& text) {
        for (const std::string& pair : split(text, ", ")) {
          const std::size_t equals = pair.find('=');
          if (equals == std::string::npos || !kernels::is_macro_value(pair.substr(equals + 1)))
            throw InputError(quote(pair) + " is not NAME=VALUE");
          choices_.settings[pair.substr(0, equals)] = pair.substr(equals + 1);
        }
      });
  arguments.option(
      "--reference-device", "P[:D]",
      "Compute the outputs that a file lacks on platform P, device D",
      [this](const std::string& text) { reference_device_ = parse_device_address(text); });
  if (timed)
    arguments.flag("--cold-cache", "Empty the device's caches before each timed run",
                   choices_.cold_cache);
}

void KernelFlags::declare_sanitizer(Arguments& arguments, SanitizerOptions& options) {
  arguments.flag("--no-sanitize",
                 "Do not look for races, bad accesses and other undefined behaviour",
                 [&options] { options.is_on = false; });
  arguments.flag("--strict", "Fail a kernel that has notes, or that cannot be sanitized",
                 [this, &options] { options.is_strict = is_strict_ = true; });
  arguments.exclusive("--no-sanitize", "--strict");
}

std::vector<kernels::ChosenKernel> KernelFlags::take_files(std::vector<std::string>& patterns,
                                                           const std::string& compiler_flags,
                                                           bool resumes) const {
  kernels::KernelChoices choices = choices_;
  choices.compiler_flags = compiler_flags;
  if (reference_device_) choices.reference_device = reference_device_->open();
  std::vector<kernels::ChosenKernel> chosen = kernels::take_kernel_files(patterns, choices);
  if (chosen.empty() && (choices.reference_device || choices.cold_cache))
    throw InputError("--reference-device and --cold-cache are only for kernel files; name one");
  if (chosen.empty() && is_strict_) throw InputError("--strict is only for kernel files; name one");
  for (const kernels::ChosenKernel& kernel : chosen) {
    files_->add_input("a kernel file", kernel.file);
    for (const std::filesystem::path& path : inputs_of(kernel))
      files_->add_input("an input of " + kernel.name, path);
    if (resumes && !kernel.source.headers.is_complete)
      warn(kernel.name + " always runs again, because only a preprocessor could list its headers");
  }
  files_->check();
  return chosen;
}

}  // namespace clproof
