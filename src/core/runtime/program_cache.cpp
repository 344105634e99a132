#include "core/runtime/program_cache.hpp"

#include <clproof/error.hpp>
#include "core/base/output_file.hpp"
#include "core/runtime/includes.hpp"
#include "core/runtime/program_file.hpp"

namespace clproof {
namespace {

// The cache's key cannot see a change in an included file.
bool may_include_files(std::string_view text) { return text.find("include") != std::string::npos; }

}  // namespace

std::string source_digest(std::string_view source) {
  return stated_digest(source).value_or(digest(source));
}

CacheEntry::CacheEntry(const Context& context, std::string_view source, const BuildOptions& options,
                       std::string_view tag)
    : context_(context), source_(source), options_(options) {
  const bool hides_files =
      (may_include_files(source) && !stated_digest(source)) || may_include_files(options.flags);
  if (options.cache_directory.empty() || hides_files) return;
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
