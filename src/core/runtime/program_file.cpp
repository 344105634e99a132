#include "core/runtime/program_file.hpp"

#include <clproof/error.hpp>
#include "core/base/environment.hpp"
#include "core/base/input_file.hpp"
#include "core/base/output_file.hpp"
#include "core/base/text.hpp"
#include "core/runtime/includes.hpp"
#include "core/runtime/quirks.hpp"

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

// The cache's key cannot see a change in a file that the compiler reads.
bool may_read_files(std::string_view source, const std::string& flags) {
  if (source.find("include") != std::string::npos && !stated_digest(source)) return true;
  return flags.find("include") != std::string::npos ||
         CompilerOptions{.others = flags}.has_include_option();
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
  std::string key = fmt::format("{}\n{}\n{}\n{}", device, driver, source, flags);
  for (const char* variable : quirks::option_variables) key += environment(variable);
  return digest(key) + ".bin";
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

std::string source_digest(std::string_view source) {
  return stated_digest(source).value_or(digest(source));
}

CacheEntry::CacheEntry(const Context& context, std::string_view source, const BuildOptions& options,
                       std::string_view tag)
    : context_(context), source_(source), options_(options) {
  if (options.cache_directory.empty() || may_read_files(source, options.flags)) return;
  const ProgramIdentity identity(context.device().info(), source_digest(source) + std::string(tag));
  path_ = options.cache_directory / identity.cache_name(options.flags);
}

std::optional<Program> CacheEntry::load() const {
  if (path_.empty()) return std::nullopt;
  BuildOptions from_entry = options_;
  from_entry.binary = path_;
  try {
    Program program(context_, source_, from_entry);
    program.origin_ = Program::Origin::cache;
    return program;
  } catch (const Error&) {
    return std::nullopt;  // Missing, damaged or refused by the driver.
  }
}

void CacheEntry::store(const Program& program) const {
  if (path_.empty()) return;
  try {
    make_folder(path_.parent_path());
    program.save(path_);
  } catch (const Error&) {
    // The next run builds it again.
  }
}

}  // namespace clproof
