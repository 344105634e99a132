#include "core/runtime/program_file.hpp"

#include <clproof/error.hpp>
#include "core/base/input_file.hpp"
#include "core/base/output_file.hpp"
#include "core/base/text.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <utility>

// A program file is six lines (format, checksum of all that follows, device, driver, digest of
// the source, the kernels' signatures), then the driver's binary.

namespace clproof {
namespace {

constexpr std::string_view program_format = "clproof program 2";
constexpr std::size_t max_program_mib = 256;

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

}  // namespace

std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

ProgramIdentity::ProgramIdentity(const DeviceInfo& info, std::string source_digest)
    : device(printable(info.name)),
      driver(printable(fmt::format("{} ({}; {}; {})", info.driver_version, info.version,
                                   info.platform_name, info.platform_version))),
      source(std::move(source_digest)) {}

std::string ProgramIdentity::cache_name(std::string_view flags) const {
  return digest(fmt::format("{}\n{}\n{}\n{}", device, driver, source, flags)) + ".bin";
}

void write_program_file(const std::filesystem::path& path, const ProgramIdentity& identity,
                        const ProgramFile& file) {
  const std::string body = fmt::format("{}\n{}\n{}\n{}\n{}", identity.device, identity.driver,
                                       identity.source, file.signatures, file.binary);
  write_file(path, fmt::format("{}\n{}\n{}", program_format, digest(body), body));
}

ProgramFile read_program_file(const std::filesystem::path& path, const ProgramIdentity& identity) {
  const std::string contents = read_file(path, max_program_mib);
  std::string_view rest = contents;
  const auto refuse = [&](const std::string& cause) {
    throw InputError(fmt::format("{} {}; make it again with --dump", quote(path.string()), cause));
  };
  const std::string_view format = take_line(rest);
  if (!format.starts_with("clproof program ")) refuse("is not a clproof program file");
  if (format != program_format) refuse("was written by another release of clproof");
  if (const auto checksum = take_line(rest); checksum != digest(rest)) refuse("is damaged");
  if (const auto device = take_line(rest); device != identity.device) {
    refuse("was built for another device, " + quote(device));
  }
  if (const auto driver = take_line(rest); driver != identity.driver) {
    refuse("was built by another driver, " + quote(driver));
  }
  if (take_line(rest) != identity.source) refuse("holds another kernel than this command needs");
  const std::string signatures(take_line(rest));
  return {signatures, std::string(rest)};
}

}  // namespace clproof
