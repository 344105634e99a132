#pragma once

#include <clproof/mandelbrot.hpp>

#include <cstdint>
#include <functional>
#include <vector>

namespace clproof {

/// What a small rendering of a scene shows.
struct Preview {
  std::vector<std::uint32_t> counts;
  std::uint64_t undecided = 0;
};

/// The scene to render for a preview. It is the same whatever the colours.
Scene miniature(const Scene& scene);

/// Gives a scene the cap and colour scale that it leaves automatic, judging by previews of it with
/// one cap or another. All else in it must be resolved.
void suit_to_view(Scene& scene, const std::function<Preview(const Scene&)>& preview_of);

/// Whether a higher cap would colour so much more that anyone would notice.
bool is_starved(const Preview& preview, std::uint32_t cap);

}  // namespace clproof
