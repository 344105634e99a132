#include <clproof/clproof.hpp>
#include "mandelbrot/rendering/geometry.hpp"

#include <gtest/gtest.h>

#include <random>

namespace clproof::mandelbrot {
namespace {

struct KnownMinibrot {
  std::uint32_t period;
  std::complex<double> nucleus;
};

// All of period 5 and under, on or above the axis, by period.
const auto known_minibrots = std::to_array<KnownMinibrot>({{1, {0, 0}},
                                                           {3, {-1.7548776662, 0}},
                                                           {4, {-1.9407998065, 0}},
                                                           {4, {-0.1565201668, 1.0322471089}},
                                                           {5, {-1.9854242531, 0}},
                                                           {5, {-1.8607825222, 0}},
                                                           {5, {-1.6254137251, 0}},
                                                           {5, {-1.2563679301, 0.3803209635}},
                                                           {5, {-0.1980420994, 1.1002695373}},
                                                           {5, {-0.0442123577, 0.9865809763}},
                                                           {5, {0.3592592248, 0.6425137371}}});

bool holds(const Geometry& geometry, std::complex<double> point) {
  const auto place = geometry.position(geometry.offset_of({point.real(), point.imag()}));
  return place.real() >= 0 && place.real() <= geometry.columns && place.imag() >= 0 &&
         place.imag() <= geometry.rows;
}

TEST(Minibrots, TheLowestPeriodInAnyViewIsFoundAndNoBulbIs) {
  std::mt19937 random(18);  // The same views every time.
  std::uniform_real_distribution<double> unit(-1, 1);
  for (std::size_t draw = 0; draw < 220; ++draw) {
    const std::complex<double> near = known_minibrots[draw % known_minibrots.size()].nucleus;
    const double size = std::exp2(2 * unit(random) - 1);
    const View view{.x = std::to_string(near.real() + size * unit(random) / 5),
                    .y = std::to_string(near.imag() + size * unit(random) / 5),
                    .size = std::to_string(size),
                    .width = 300,
                    .height = 200,
                    .rotation = 180 * unit(random)};
    const Geometry geometry(view);
    const auto* lowest = std::find_if(
        known_minibrots.begin(), known_minibrots.end(), [&](const KnownMinibrot& each) {
          return holds(geometry, each.nucleus) || holds(geometry, std::conj(each.nucleus));
        });
    const Minibrot found = find_minibrot(view).value_or(Minibrot{});
    ASSERT_EQ(found.period, lowest->period) << view.x << ' ' << view.y << ' ' << view.size;
    const std::complex<double> centre(std::stod(found.view.x), std::abs(std::stod(found.view.y)));
    EXPECT_TRUE(std::any_of(lowest, known_minibrots.end(), [&](const KnownMinibrot& each) {
      return each.period == found.period && std::abs(each.nucleus - centre) < 1e-8;
    }));
  }
}

TEST(Minibrots, AViewOfOnlyInteriorExteriorOrABulbHasNone) {
  for (const View& view :
       {View{"-0.1", "0", "0.01"}, View{"1", "0", "0.1"}, View{"-1", "0", "0.2"}})
    EXPECT_FALSE(find_minibrot(view)) << view.x;
}

TEST(Minibrots, TheSearchAndNewtonsMethodReportProgressAndCanBeCancelled) {
  // The first never ends, and the second is nearly all Newton's method.
  for (const View& view : {View{"0.25", "0", "1e-6"}, View{"0", "1", "1e-300"}}) {
    std::stop_source stop;
    const auto progress = [&](std::uint64_t done, std::uint64_t total) {
      EXPECT_LE(done, total);
      stop.request_stop();
    };
    EXPECT_THROW(find_minibrot(view, {stop.get_token(), progress}), Cancelled);
  }
}

}  // namespace
}  // namespace clproof::mandelbrot
