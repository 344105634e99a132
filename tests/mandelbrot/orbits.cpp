#include <clproof/clproof.hpp>
#include "core/base/input_file.hpp"
#include "core/base/output_file.hpp"
#include "core/base/temporary_folder.hpp"
#include "mandelbrot/rendering/orbit.hpp"
#include "mandelbrot/rendering/sample_grid.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace clproof::mandelbrot {
namespace {

namespace fs = std::filesystem;

// The exact value of a row of digits, whose radix is found from that of a quarter.
ExactPoint exact_z(const FixedOrbit& orbit, long bits) {
  const FixedOrbit quarter({mpq_class(1, 4), 0}, bits);
  const mpz_class radix(4 * quarter.state()[1]);
  const std::size_t places = (orbit.state().size() - digit_block) / 2;
  const auto value = [&](std::span<const double> digits) {
    mpz_class whole;
    mpz_class scale = 1;
    for (const double digit : digits) {
      whole = whole * radix + mpz_class(digit);
      scale *= radix;
    }
    mpq_class fraction(whole * radix, scale);
    fraction.canonicalize();
    return fraction;
  };
  return {value(orbit.state().first(places)), value(orbit.state().last(places))};
}

// On both sides of each change of radix, and at the deepest view.
constexpr std::array orbit_bits{80L, 1000L, 2400L, 2600L, 5400L, 5600L, 21'000L, 21'500L, 33'400L};

TEST(FixedOrbit, EachStepIsWithinItsBoundEvenWithTheLargestDigits) {
  for (const long bits : orbit_bits) {
    const ExactPoint c{mpq_class(-3, 7), mpq_class(5, 11)};
    const double half = 2 * FixedOrbit({mpq_class(1, 4), 0}, bits).state()[1];
    FixedOrbit orbit(c, bits);
    // With x and y alike, every product adds to 2 xy. With signs that alternate, some add to xx -
    // yy.
    for (const double turn : {1.0, -1.0}) {
      std::vector<double> state(orbit.state().size());
      const std::size_t places = (state.size() - digit_block) / 2;
      for (std::size_t place = 1; place < places; ++place) {
        state[place] = half - 1;
        state[places + digit_block + place] = std::pow(turn, place) * (half - 1);
      }
      orbit.set_state(state);
      for (int step = 0; step < 3; ++step) {
        const ExactPoint z = exact_z(orbit, bits);
        orbit.step();
        const ExactPoint next = exact_z(orbit, bits);
        const auto bound = static_cast<double>(-FixedOrbit::rounded_up(bits));
        EXPECT_LT(log2_of(next.x - (z.x * z.x - z.y * z.y + c.x)), bound) << bits;
        EXPECT_LT(log2_of(next.y - (2 * z.x * z.y + c.y)), bound) << bits;
        EXPECT_DOUBLE_EQ(std::ldexp(orbit.z().x, orbit.z().exponent), next.x.get_d());
        EXPECT_DOUBLE_EQ(std::ldexp(orbit.margin().x, orbit.margin().exponent),
                         mpq_class(4 - next.x * next.x - next.y * next.y).get_d());
      }
    }
  }
}

TEST(FixedOrbit, ThreadsChangeNoDigit) {
  const ExactPoint c{mpq_class(-3, 4), mpq_class(1, 101)};
  FixedOrbit alone(c, 14'000);
  FixedOrbit shared(c, 14'000);
  const auto team = shared.make_team(3);
  ASSERT_NE(team, nullptr);
  for (int step = 0; step < 200; ++step) {
    alone.step();
    shared.step(team.get());
  }
  EXPECT_TRUE(std::ranges::equal(alone.state(), shared.state()));
}

class OrbitCaching : public testing::Test {
 protected:
  // By this cusp an orbit drifts for 300,000 steps.
  static Geometry view(const std::string& x = "0.2500000001", const std::string& size = "1e-30") {
    return Geometry({x, "0", size, 100, 50});
  }

  std::string points(const Geometry& geometry, std::uint32_t max_iterations, bool cached) const {
    ReferenceOrbit orbit(geometry, OrbitCache(cached ? folder_.path() : "", 2'000'000));
    orbit.extend(geometry, max_iterations);
    return {reinterpret_cast<const char*>(orbit.points().data()), orbit.points().size_bytes()};
  }

  std::vector<fs::path> files() const {
    return {fs::directory_iterator(folder_.path() / "orbits"), fs::directory_iterator()};
  }

  TemporaryFolder folder_;
};

TEST_F(OrbitCaching, GivesWhatComputingWouldAtAnyLength) {
  for (const std::uint32_t max_iterations : {12'000, 500, 25'000, 25'000}) {
    EXPECT_TRUE(points(view(), max_iterations, true) == points(view(), max_iterations, false))
        << max_iterations;
    EXPECT_EQ(points(view(), max_iterations, true).size(),
              (max_iterations + 2) * sizeof(OrbitPoint));
  }
  EXPECT_EQ(files().size(), 1);
}

TEST_F(OrbitCaching, ServesAnotherSizeAcrossAChangeOfPrecision) {
  for (int digits = 64; digits < 76; ++digits) {
    const std::string size = "1e-" + std::to_string(digits);
    fs::remove_all(folder_.path() / "orbits");
    points(view("0.2500000001", digits % 2 == 0 ? size : "0.01" + size.substr(1)), 10'000, true);
    points(view("0.2500000001", digits % 2 == 0 ? "0.01" + size.substr(1) : size), 10'000, true);
    EXPECT_EQ(files().size(), 1) << size;
  }
}

TEST_F(OrbitCaching, PassesOverADamagedFile) {
  const std::string right = points(view(), 12'000, true);
  const std::string whole = read_file(files().at(0), 1);
  for (const std::size_t at : {std::size_t{17}, std::size_t{5000}, whole.size() - 300}) {
    std::string damaged = whole;
    damaged[at] ^= 4;
    for (const std::string& bytes : {damaged, whole.substr(0, at)}) {
      write_file(files().at(0), bytes);
      EXPECT_TRUE(points(view(), 12'000, true) == right);
      EXPECT_TRUE(read_file(files().at(0), 1) == whole);
    }
  }
}

TEST_F(OrbitCaching, DropsTheLongestUnusedAtItsLimit) {
  points(view(), 25'000, true);
  const fs::path first = files().at(0);
  points(view("0.2500000002"), 25'000, true);
  for (const fs::path& path : files())
    fs::last_write_time(path, fs::last_write_time(first) - std::chrono::hours(1));
  points(view(), 25'000, true);
  points(view("0.2500000003"), 25'000, true);
  points(view("0.2500000004"), 40'000, true);  // Over half the limit.
  EXPECT_EQ(files().size(), 2);
  EXPECT_TRUE(fs::exists(first));
}

TEST(ReferenceOrbit, ServesNearbyViewsOnly) {
  const ReferenceOrbit orbit(Geometry({"0", "1", "1e-30", 100, 50}));
  EXPECT_TRUE(orbit.serves(Geometry({"2e-31", "1", "5e-31", 100, 50})));
  EXPECT_FALSE(orbit.serves(Geometry({"1e-28", "1", "1e-30", 100, 50})));
  EXPECT_FALSE(orbit.serves(Geometry({"0", "1", "1e-90", 100, 50})));
}

TEST(ReferenceOrbit, ReportsProgressAndCanBeStopped) {
  Renderer renderer(choose_fp64_devices(), {.cache_directory = {}});
  std::stop_source stop;
  std::uint64_t reached = 0;
  const auto progress = [&](std::uint64_t done, std::uint64_t total) {
    EXPECT_EQ(total, 200'000);
    if ((reached = done) > 1000) stop.request_stop();
  };
  const Scene scene{.view = {"0.2500000001", "0", "1e-30", 10, 10},
                    .max_iterations = 200'000,
                    .colour_scale = std::nullopt};
  EXPECT_THROW(renderer.resolve(scene, {stop.get_token(), progress}), Cancelled);
  EXPECT_LT(reached, 2000);
}

TEST(BlaTable, EachSkipIsTheProductOfItsSteps) {
  // It has several threads' parts, and a piece of one.
  const ResolvedScene scene{{"0.2500000001", "0", "1e-30", 100, 50}, 41'001, Precision::deep};
  OrbitSource orbits({});
  const ReferenceOrbit& orbit = *orbits.orbit_for(scene);
  const auto table = std::get<Perturbation<double>>(sample_grid(scene, &orbit).points).bla_table;
  auto entry = table.begin();
  for (std::size_t steps = bla_block; steps <= 41'001; steps *= 2) {
    for (std::size_t first = 1; first + steps <= 41'002; first += steps, ++entry) {
      double product = 1;
      for (const OrbitPoint& point : orbit.points().subspan(first, steps)) product *= 2 * point.x;
      ASSERT_NEAR(std::ldexp(entry->ax, entry->a_exponent) / product, 1, 1e-9);
    }
  }
  EXPECT_EQ(entry, table.end());
}

}  // namespace
}  // namespace clproof::mandelbrot
