#pragma once

#include <clproof/api.hpp>
#include <clproof/context.hpp>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace clproof {

/// `$XDG_CACHE_HOME/clproof`, else `$HOME/.cache/clproof`, else empty.
CLPROOF_API std::filesystem::path default_cache_directory();

/// `$XDG_CONFIG_HOME/clproof/tunings`, else `$HOME/.config/clproof/tunings`, else empty.
CLPROOF_API std::filesystem::path default_tuning_directory();

/// Compiler options from a text file, on one line or several.
CLPROOF_API std::string read_flags_file(const std::filesystem::path& path);

struct BuildOptions {
  std::string flags{};
  /// Where built programs and reference orbits are kept between runs. Empty disables the cache.
  std::filesystem::path cache_directory = default_cache_directory();
  /// A file from `Program::save`, to use instead of compiling. One made for another device,
  /// driver or source is refused with InputError.
  std::filesystem::path binary{};
  /// Where Pricer and Renderer look for what `clproof tune` found; empty for their defaults.
  std::filesystem::path tuning_directory = default_tuning_directory();
  /// Whether to learn the kernels' signatures, so that `Kernel` can refuse an argument of the wrong
  /// type. It adds -cl-kernel-arg-info to the flags.
  bool check_arguments = true;
};

struct Signatures;

/// OpenCL C, built for one device. Copies share it.
class CLPROOF_API Program {
 public:
  enum class Origin { source, cache, file };

  /// A failed build throws OpenClError, which carries the log.
  Program(Context context, std::string_view source, const BuildOptions& options = {});

  /// Builds a source file, which may include headers from its own folder.
  static Program from_file(Context context, const std::filesystem::path& source,
                           const BuildOptions& options = {});

  /// Writes the built program, for `BuildOptions::binary`.
  void save(const std::filesystem::path& path) const;
  std::string build_log() const;
  Origin origin() const { return origin_; }
  const Context& context() const { return context_; }
  cl_program handle() const { return handle_.get(); }

 private:
  friend class CacheEntry;
  friend class Kernel;

  Context context_;
  std::string source_digest_;
  Origin origin_ = Origin::source;
  std::shared_ptr<_cl_program> handle_;
  std::shared_ptr<const Signatures> signatures_;
};

}  // namespace clproof
