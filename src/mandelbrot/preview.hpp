#pragma once

#include <clproof/mandelbrot.hpp>

#include <cstdint>
#include <functional>
#include <vector>

namespace clproof {

struct Preview {
  std::vector<std::uint32_t> counts;
  std::uint64_t undecided = 0;
};

/// Gives a scene the cap and colour scale that it leaves automatic, judging by small renderings of
/// it. All else in it must be resolved.
void suit_to_view(Scene& scene, const std::function<Preview(const Scene&)>& render);

}  // namespace clproof
