#include "common/device_flags.hpp"

#include <clproof/error.hpp>
#include "common/console.hpp"
#include "core/base/text.hpp"
#include "core/runtime/drivers.hpp"
#include "harness/bench/benchmark.hpp"

#include <fmt/core.h>

namespace clproof {

void DeviceFlags::declare(Arguments& arguments, const Offered& offered) {
  using Text = const std::string&;
  arguments.section("Device and report");
  arguments.option(
      "--device", "cpu|gpu|all", "Default: a GPU on any platform, else a CPU", [this](Text text) {
        choice.kind = static_cast<DeviceChoice::Kind>(1 + one_of(text, {"cpu", "gpu", "all"}));
      });
  arguments.option("-p,--platformId", "N", "A platform, as 'clproof devices' numbers them",
                   [this](Text text) { choice.platform = whole_number32(text, 0); });
  if (offered.device_index) {
    arguments.option("-d,--deviceId", "N", "A device; with --device, counted within that type",
                     [this](Text text) { choice.device = whole_number32(text, 0); });
  }
  if (offered.verify) arguments.flag("-e,--verify", "Compare with the host's reference", verify);
  if (offered.timing) {
    arguments.flag("-t,--timing", "Print where the time went, and rates", timing);
    arguments.option("-i,--iterations", "N", "Time N passes, after a warm-up if N > 1",
                     [this](Text text) { passes = whole_number(text, 1, 1'000'000'000); });
  }
  arguments.flag("-q,--quiet", "Print only what was asked for", quiet);
  arguments.flag("--json", "Print the report as one JSON object", json);
  arguments.input("--flags", "Extra options for the OpenCL compiler",
                  [this](Text text) { build.flags = read_flags_file(text); });
  if (offered.program_files) {
    arguments.output("--dump", "Write the built program and exit",
                     {"a built program", "clproof program *", ".bin"},
                     [this](Text text) { dump = text; });
    arguments.input("--load", "Run from a program that --dump wrote",
                    [this](Text text) { build.binary = text; });
    arguments.exclusive("--dump", "--load");
  }
  if (offered.no_cache) {
    arguments.flag("--no-cache", "Neither read nor write the cache of programs and orbits",
                   [this] { build.cache_directory.clear(); });
  }
  if (offered.no_tuning) {
    arguments.flag("--no-tuning", "Ignore what 'clproof tune' has stored",
                   [this] { build.tuning_directory.clear(); });
  }
}

std::vector<Device> DeviceFlags::devices(bool fp64) const {
  std::vector<Device> chosen = fp64 ? choose_fp64_devices(choice) : choose_devices(choice);
  if (choice.kind == DeviceChoice::Kind::gpu && chosen[0].info().type != DeviceType::gpu) {
    warn(fmt::format("no GPU{} was found, so this falls back to the CPU{}",
                     fp64 ? " with fp64" : "", driver_problems_text()));
  }
  return chosen;
}

std::vector<Device> DeviceFlags::devices_in_turn() const {
  std::vector<Device> chosen = devices();
  if (chosen.size() == 1 || choice.kind == DeviceChoice::Kind::all) return chosen;
  if (!quiet)
    warn("taking the first device; -d picks another, and --device all takes each in turn");
  return {chosen.front()};
}

void DeviceFlags::refuse_program_files(std::string_view reason) const {
  if (dump.empty() && build.binary.empty()) return;
  throw InputError(std::string(reason) + "; drop --dump and --load");
}

void declare_scale(Arguments& arguments, double& scale) {
  arguments.option(
      "--scale", "FACTOR", "Multiply the size of each problem, from 0.0001 to 16 (1)",
      [&scale](const std::string& text) { require_valid_scale(scale = real_number(text)); });
}

void declare_timeout(Arguments& arguments, double& timeout) {
  arguments.option("--timeout", "SECONDS",
                   fmt::format("Give up on a device that is silent for this long ({})", timeout),
                   [&timeout](const std::string& text) { timeout = positive_number(text); });
}

}  // namespace clproof
