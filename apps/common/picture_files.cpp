#include "common/picture_files.hpp"

#include <clproof/error.hpp>
#include "base/text.hpp"
#include "locations/film.hpp"
#include "locations/location.hpp"

#include <set>

namespace clproof {

void PicturePaths::declare(Arguments& arguments, const std::string& usual_png) {
  arguments.option("-o,--output", "FILE", "The PNG (" + usual_png + ")",
                   [this](const std::string& text) { png = text; });
  arguments.option("--counts", "FILE", "Each pixel's count, as a NumPy .npy file",
                   [this](const std::string& text) { counts = text; });
  arguments.option("--save-location", "FILE", "Also write the view as a .kfr or .f3.toml file",
                   [this](const std::string& text) {
                     location_text(text, Scene{});  // Refuses another format before any work.
                     location = text;
                   });
}

PicturePaths PicturePaths::or_default() const {
  return {png.empty() && counts.empty() ? "mandelbrot.png" : png, counts, location};
}

void declare_frames(Arguments& arguments, std::uint32_t& frames) {
  arguments.option(
      "--frames", "N", "Write a numbered film that zooms from the home view to this one",
      [&frames](const std::string& text) { frames = whole_number32(text, 1, most_frames); });
  arguments.exclusive("--frames", "--counts");
}

PictureFiles::PictureFiles(const PicturePaths& paths) : location_path_(paths.location) {
  std::set<std::filesystem::path> taken;
  const auto open = [&](std::optional<GuardedFile>& file, const std::filesystem::path& path) {
    if (path.empty()) return;
    std::error_code ignored;
    const auto whole = std::filesystem::weakly_canonical(std::filesystem::absolute(path), ignored);
    if (!taken.insert(whole).second && path != "/dev/null") {
      throw InputError("two outputs are named " + quote(path.string()) +
                       "; give each its own file");
    }
    file.emplace(path);
  };
  open(png_, paths.png);
  open(counts_, paths.counts);
  open(location_, paths.location);
}

void PictureFiles::commit(const Scene& resolved) {
  if (location_) location_->write(location_text(location_path_, resolved));
  for (auto* file : {&location_, &counts_, &png_}) {
    if (*file) (*file)->commit();
  }
}

}  // namespace clproof
