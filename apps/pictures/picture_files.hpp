#pragma once

#include "common/arguments.hpp"
#include "common/signals.hpp"
#include "mandelbrot/pictures/film.hpp"
#include "mandelbrot/pictures/picture_job.hpp"

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace clproof::mandelbrot {

/// The flags that name a picture's files. An empty path is a file that is not wanted.
struct PicturePaths {
  void declare(Arguments& arguments, const std::string& default_png);

  /// These paths, with "mandelbrot.png" if no picture or array was named. Throws InputError if that
  /// is an input, unless it only names the frames of a film.
  PicturePaths or_default(bool film) const;
  /// The paths that are wanted, the picture first.
  std::vector<std::filesystem::path> named() const;
  bool needs_exterior() const { return !distances.empty() || !exr.empty(); }
  bool takes_stdout() const;

  std::filesystem::path png;
  std::filesystem::path counts;
  std::filesystem::path location;
  std::filesystem::path distances;
  std::filesystem::path exr;
  std::shared_ptr<CommandFiles> files;
};

/// The --frames flag. Declare it after the paths.
void declare_frames(Arguments& arguments, std::uint32_t& frames);

/// The paths of a film's other outputs, which are single files. Throws InputError for an EXR.
PicturePaths beside_film(const PicturePaths& paths);

/// The missing frames and, to verify, the last too. It warns of kept frames that could mislead.
/// Throws InputError if a missing frame would replace one of the command's inputs.
std::vector<std::uint32_t> frames_to_draw(const Film& film, bool verify, const CommandFiles& files);

/// A picture's files, open. They appear together, or not at all.
class PictureFiles {
 public:
  /// Throws OutputError if one cannot be written.
  explicit PictureFiles(const PicturePaths& paths);

  PictureSinks sinks();
  void commit(const ResolvedScene& resolved);

 private:
  std::filesystem::path location_path_;
  std::optional<GuardedFile> png_;
  std::optional<GuardedFile> counts_;
  std::optional<GuardedFile> location_;
  std::optional<GuardedFile> distances_;
  std::optional<GuardedFile> exr_;
};

}  // namespace clproof::mandelbrot
