#include "pictures/picture_files.hpp"

#include "common/console.hpp"
#include "core/base/file_identity.hpp"
#include "core/base/text.hpp"
#include "mandelbrot/locations/location.hpp"

namespace clproof::mandelbrot {
namespace {

constexpr OutputFormat picture_format{"a PNG", "\x89PNG*", ".png .exr"};
constexpr OutputFormat exr_format{"an EXR", "v/1\x01*", ".exr"};
constexpr OutputFormat npy_format{"a NumPy file", "\x93NUMPY*", ".npy"};
constexpr OutputFormat location_format{"a location", "", ".kfr .toml"};

// Any name will do but one that promises another format, as that of a location just read does.
std::filesystem::path named_for(std::string_view format, const std::filesystem::path& path) {
  const auto formats = split(
      ".png .npy .kfr .toml .jpg .jpeg .gif .bmp .tif .tiff .webp .exr .svg .pdf .mp4 .csv .txt "
      ".json",
      " ");
  const std::string extension = extension_of(path);
  if (extension != format && std::ranges::find(formats, extension) != formats.end()) {
    throw InputError(quote(path.string()) + " names another format; end it in " +
                     std::string(format));
  }
  return path;
}

}  // namespace

void PicturePaths::declare(Arguments& arguments, const std::string& default_png) {
  files = arguments.files();
  const auto take_exr = [this](const std::string& text) {
    if (!exr.empty()) throw InputError("-o and --exr both name an EXR; give -o a PNG");
    if (is_stdout(text)) throw InputError("an EXR cannot go to a pipe; name a file");
    exr = named_for(".exr", text);
  };
  const auto take_picture = [=, this](const std::string& text) {
    if (extension_of(text) == ".exr") return take_exr(text);
    png = named_for(".png", text);
  };
  const auto take_location = [this](const std::string& text) {
    location_text(text, ResolvedScene{});  // Refuses another format before any work.
    location = text;
  };
  arguments.output("-o,--output", "The PNG, or an .exr file (" + default_png + ")", picture_format,
                   take_picture, "LOCATION");
  arguments.output("--exr", "An OpenEXR file, with the raw channels to colour it again", exr_format,
                   take_exr);
  arguments.output("--counts", "Each pixel's count, as a NumPy .npy file", npy_format,
                   [this](const std::string& text) { counts = named_for(".npy", text); });
  arguments.output("--distances", "Each pixel's distance estimate, as a NumPy .npy file",
                   npy_format,
                   [this](const std::string& text) { distances = named_for(".npy", text); });
  arguments.output("--save-location", "Also write the view as a .kfr or .f3.toml file",
                   location_format, take_location, "LOCATION");
}

PicturePaths PicturePaths::or_default(bool film) const {
  if (!png.empty() || !counts.empty() || needs_exterior()) return *this;
  PicturePaths paths = *this;
  paths.png = "mandelbrot.png";
  if (!film) {
    files->add_output("-o", paths.png, picture_format);
    files->check();
  }
  return paths;
}

std::vector<std::filesystem::path> PicturePaths::named() const {
  std::vector paths{png, exr, counts, distances, location};
  std::erase(paths, std::filesystem::path());
  return paths;
}

bool PicturePaths::takes_stdout() const { return std::ranges::any_of(named(), is_stdout); }

void declare_frames(Arguments& arguments, std::uint32_t& frames) {
  arguments.option(
      "--frames", "N", "Write a numbered film that zooms from the home view to this one",
      [&frames](const std::string& text) { frames = whole_number32(text, 1, max_frames); });
  arguments.exclusive("--frames", "--counts");
  arguments.exclusive("--frames", "--distances");
}

PicturePaths beside_film(const PicturePaths& paths) {
  if (!paths.exr.empty()) throw InputError("a film's frames are PNGs; drop the EXR or --frames");
  return {.location = paths.location};
}

std::vector<std::uint32_t> frames_to_draw(const Film& film, bool verify,
                                          const CommandFiles& files) {
  if (is_stdout(film.output)) throw InputError("a film is many files; give -o a name or a folder");
  std::vector<std::uint32_t> frames = film.missing_frames();
  for (const std::uint32_t frame : frames) files.require_not_input("-o", film.path(frame));
  if (verify && (frames.empty() || frames.back() + 1 < film.frames))
    frames.push_back(film.frames - 1);
  if (verify && frames.size() < film.frames) {
    warn("an earlier run left " + count_of(film.frames - frames.size(), "frame") +
         ", kept and not verified; delete a frame to have it drawn and verified");
  }
  if (std::error_code ignored; std::filesystem::exists(film.path(film.frames), ignored)) {
    warn("the frames from " + quote(film.path(film.frames).string()) +
         " on are of a longer film; delete them before you join this one");
  }
  return frames;
}

PictureFiles::PictureFiles(const PicturePaths& paths) : location_path_(paths.location) {
  const auto open = [&](std::optional<GuardedFile>& file, const std::filesystem::path& path) {
    if (!path.empty()) file.emplace(path);
  };
  open(png_, paths.png);
  open(counts_, paths.counts);
  open(location_, paths.location);
  open(distances_, paths.distances);
  open(exr_, paths.exr);
}

PictureSinks PictureFiles::sinks() {
  return {png_ ? png_->sink() : nullptr, counts_ ? counts_->sink() : nullptr,
          distances_ ? distances_->sink() : nullptr, exr_ ? &*exr_ : nullptr};
}

void PictureFiles::commit(const ResolvedScene& resolved) {
  if (location_) location_->write(location_text(location_path_, resolved));
  const HeldSignals held;  // So that the files are all new or all old.
  for (const auto step : {&OutputFile::flush, &OutputFile::commit}) {
    for (auto* file : {&location_, &counts_, &distances_, &exr_, &png_}) {
      if (*file) (**file.*step)();
    }
  }
}

}  // namespace clproof::mandelbrot
