#pragma once

#include <clproof/mandelbrot.hpp>

#include <cstdint>
#include <filesystem>

namespace clproof {

inline constexpr std::uint32_t most_frames = 1'000'000;

/// Frame `index` of `count`, from the home view to `target` at a constant rate of zoom.
View film_frame(const View& target, std::uint32_t index, std::uint32_t count);

/// "zoom.png" gives "zoom-00042.png", and a folder gives "frame-00042.png" in it.
std::filesystem::path frame_path(const std::filesystem::path& output, std::uint32_t index);

/// Whether the file is a PNG of just this resolved scene.
bool is_rendered(const std::filesystem::path& path, const Scene& scene);

}  // namespace clproof
