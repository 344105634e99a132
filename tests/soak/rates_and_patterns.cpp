#include "soak/loads.hpp"
#include "soak/rates.hpp"
#include "soak/references.hpp"

#include <clproof/fill.hpp>

#include <gtest/gtest.h>

#include <set>

namespace clproof::soak {
namespace {

RateHistory history_of(const std::vector<double>& rates, bool shared) {
  RateHistory history(shared);
  for (std::size_t turn = 0; turn < rates.size(); ++turn)
    history.add({static_cast<double>(turn), rates[turn]});
  return history;
}

TEST(SoakRates, StayFewAndStillShowAnEarlySlowdown) {
  std::vector<double> rates(100'000, 80);
  std::fill_n(rates.begin(), 2048, 100);
  const RateHistory history = history_of(rates, false);
  EXPECT_LE(history.samples().size(), RateHistory::max_samples);
  const Slowdown slowdown = history.slowdown().value();
  EXPECT_EQ(slowdown.from_seconds, 2048);
  EXPECT_DOUBLE_EQ(slowdown.ratio, 0.8);
  EXPECT_FALSE(slowdown.to_seconds);
  EXPECT_DOUBLE_EQ(history.sustained(), 80);
}

TEST(SoakRates, ShowACardThatFadesOrDipsButNotOneThatWarms) {
  std::vector<double> fading;
  std::vector<double> warming;
  for (int turn = 0; turn <= 100; ++turn) {
    fading.push_back(100 - 0.2 * turn);
    warming.push_back(100 - 0.08 * turn);
  }
  EXPECT_TRUE(history_of(fading, false).slowdown());
  EXPECT_FALSE(history_of(warming, false).slowdown());
  EXPECT_FALSE(history_of({100, 100, 50, 50, 100, 100}, false).slowdown());
  const Slowdown dip = history_of({100, 100, 50, 50, 50, 100}, false).slowdown().value();
  EXPECT_EQ(dip.from_seconds, 2);
  EXPECT_EQ(dip.to_seconds, 5);
}

TEST(SoakRates, BelieveOnlyALastingSlowdownOfACpu) {
  // The memory of a virtual machine with busy neighbours.
  const std::vector<double> noisy{98,  99, 143, 122, 154, 149, 92,  96,  103, 96,  91,  93, 149,
                                  145, 86, 148, 96,  98,  95,  156, 156, 161, 146, 100, 96, 94};
  EXPECT_TRUE(history_of(noisy, false).slowdown());
  EXPECT_FALSE(history_of(noisy, true).slowdown());
  EXPECT_TRUE(history_of({100, 100, 100, 100, 100, 80, 80, 80}, true).slowdown());
}

TEST(SoakRates, HoldALateSlowdownAgainstTheFloor) {
  EXPECT_EQ(history_of({100, 100, 100, 100, 100, 100, 80, 80}, false).sustained(), 80);
}

TEST(SoakPatterns, TryEachBitBothWaysAndNeverTakeOneBitForAnAlias) {
  constexpr std::uint64_t cells_in_a_tebibyte = std::uint64_t{1} << 37U;
  for (std::uint64_t trial = 0; trial < 2000; ++trial) {
    const MemoryPattern pattern = MemoryPattern::of_pass(trial, 2 * trial);
    const std::uint64_t cell = random_bits(1, trial) % cells_in_a_tebibyte;
    const std::uint64_t word = pattern.at(cell);
    ASSERT_EQ(pattern.cell_of(word), cell);
    ASSERT_EQ(MemoryPattern::of_pass(trial, 2 * trial + 1).at(cell), ~word);
    ASSERT_NE(MemoryPattern::of_pass(trial, 2 * trial + 2).at(cell), word);
    for (unsigned bit = 0; bit < 64; ++bit)
      ASSERT_GE(pattern.cell_of(word ^ (std::uint64_t{1} << bit)), cells_in_a_tebibyte);
  }
}

// A chain that overflowed, or settled on a value, would give the same word whatever went wrong.
TEST(SoakChains, StayDistinctHoweverLongTheyRun) {
  for (const ChainType type : {ChainType::fp32, ChainType::fp64, ChainType::integer}) {
    for (const bool fused : {false, true}) {
      std::set<std::uint32_t> words;
      for (const std::uint32_t rounds : {1, 100, 101}) {
        for (const std::uint32_t word : chain_answers(type, fused, 7, rounds)) words.insert(word);
      }
      EXPECT_EQ(words.size(), 3 * chain_period);
    }
  }
}

TEST(SoakMemory, IsMostOfACardAndLittleOfTheHost) {
  constexpr std::uint64_t gibibyte = 1U << 30U;
  DeviceInfo device{.type = DeviceType::gpu, .global_memory_bytes = 80 * gibibyte};
  EXPECT_EQ(default_memory_bytes(device), 76 * gibibyte);
  device.shares_host_memory = true;
  EXPECT_EQ(default_memory_bytes(device), gibibyte / 2);
  EXPECT_EQ(default_memory_bytes({.type = DeviceType::gpu, .global_memory_bytes = 4 * gibibyte}),
            3 * gibibyte);
}

}  // namespace
}  // namespace clproof::soak
