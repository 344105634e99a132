#include <clproof/fill.hpp>
#include "core/formats/npy.hpp"
#include "fuzz/readers.hpp"

#include <gtest/gtest.h>

#include <array>
#include <string>

namespace clproof {
namespace {

// Long coordinates live on the heap, where a sanitizer can watch them.
constexpr std::array fuzz_seeds{
    "name,type,spot,strike,time,vol,bid,ask\n\"a,b\",call,100,95,1,20%,7,8\nc,P,\"1,000.5\",900,0."
    "5,0.2,-,3\n",
    "Symbol;Spot;IV;Last\r\nXYZ270115C00100000;101,5;0,25;3,1\r\n",
    "CALLS,,PUTS\nIV,LTP,STRIKE,LTP,IV,Expiry,Spot\n0.2,5,100,4,0.3,15-Jan-2027 4:00 PM,101\n",
    "Re: -0.75000000000000000001\r\nIm: 0.1\r\nZoom: 1.00e050\r\nIterations: 900\r\nRotate: "
    "1\r\nRatio: 200\r\n",
    "[location]\nreal = \"-0.75000000000000000001\"\nzoom = \"1e30\"\n[transform]\nrotate = "
    "30\nstretch_amount = 50\n"
    "[[formula]]\npower = 2\n",
    R"({"version":1,"xpos":"0.00000000000000000001",)"
    R"("ypos":"1","xsize":"1e-9","width":5,"height":3,"flipped":false,)"
    R"("stretch":1,"stretch_angle":0,"rotation":0,"max_iterations":9,"precision":"double","fma":true,)"
    R"("antialias":1,"palette":"ink","colour_scale":{"logarithmic":true,"start":0,"period":2}})",
    "version = 1\ncode = 'x'\nkernel = 'k'\nglobal = ['round_up(n / W, 4)']\nconstraints = ['n % W "
    "== 0']\n"
    "[arguments]\nn = 8\nx = { random = { size = 'n', high = 2 }, expect = [[1], [2]], ulps = 1 }\n"
    "[parameters]\nW = [1, 2.5, 4]\n",
    "version 1\n[PoCL*]\nhalf/* crash pass # why\n"};

constexpr std::array fuzz_splinters{
    ",", "\"", "\n", "\r", ";",    "-", "e", "1e999999999999", "4294967296", "nan", ".",
    "%", ":",  "[",  "=",  "\xff", "0", "/", "e-320"};

TEST(Readers, AnswerDamagedFilesWithAResultOrAnInputError) {
  std::uint64_t draws = 0;
  const auto draw = [&](std::size_t choices) { return random_bits(9, draws++) % choices; };
  std::vector<std::string> seeds(fuzz_seeds.begin(), fuzz_seeds.end());
  write_npy_header(
      [&](std::string_view header) { seeds.push_back(std::string(header) + "abcdefgh"); },
      ScalarType::int16, {2, 2});
  for (const std::string& seed : seeds) {
    const Readers own = read_with(every_reader, seed);
    ASSERT_NE(own, 0) << seed;
    int refused = 0;
    for (int round = 0; round < 150; ++round) {
      std::string text = seed;
      for (std::size_t edits = 1 + draw(3); edits > 0; --edits) {
        const std::size_t at = draw(text.size());
        text.replace(at, draw(6), fuzz_splinters[draw(fuzz_splinters.size())]);
      }
      // Another format's reader nearly always refuses at the first line, so it gets only a few.
      const Readers chosen = round % 25 == 0 ? every_reader : own;
      ASSERT_NO_THROW(refused += read_with(chosen, text) == 0 ? 1 : 0) << text;
    }
    EXPECT_GT(refused, 0) << seed;
  }
}

}  // namespace
}  // namespace clproof
