#include <clproof/error.hpp>
#include <clproof/fill.hpp>
#include "kernels/expressions/evaluator.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <bit>

namespace clproof::kernels {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::string evaluated(const std::string& text) {
  return parse_expression(text, [](const std::string&) { return nullptr; })().text();
}

struct Term {
  std::string text;
  std::int64_t value;
};

// A random expression, and its value by the compiler's integer arithmetic.
Term random_term(std::uint64_t seed, int depth) {
  const std::uint64_t choice = random_bits(seed, 0);
  if (depth == 0) {
    const auto value = static_cast<std::int64_t>(choice % (choice % 3 == 0 ? 4 : 1000));
    return {std::to_string(value), value};
  }
  const auto [left, a] = random_term(random_bits(seed, 1), depth - 1);
  const auto [right, b] = random_term(random_bits(seed, 2), depth - 1);
  const std::int64_t d = 1 + static_cast<std::int64_t>(random_bits(seed, 3) % 97);
  const std::int64_t down = a / d - (a % d < 0 ? 1 : 0);
  const std::int64_t up = a / d + (a % d > 0 ? 1 : 0);
  const auto truth = [](bool value) -> std::int64_t { return value ? 1 : 0; };
  const std::vector<Term> forms{
      {"({0} + {1})", a + b},
      {"({0} - {1})", a - b},
      {"{0} * {2}", a * d},
      {"({0} / {2} * {2})", a},
      {"floor({0} / {2})", down},
      {"ceil({0} / {2})", up},
      {"floor(({0} + {2} - 1) / {2})", up},
      {"round_up({0}, {2})", up * d},
      {"(({0}) % {2})", a % d},
      {"min({0}, {1})", std::min(a, b)},
      {"max({0}, {1})", std::max(a, b)},
      {"(-{0})", -a},
      {"({0} < {1})", truth(a < b)},
      {"({0} >= {1})", truth(a >= b)},
      {"({0} / {2} == {1} / {2})", truth(a == b)},
      {"({0} / {2} && {1})", truth(a != 0 && b != 0)},
      {"(!({0}) || {1} / {2})", truth(a == 0 || b != 0)},
      {"({0} ? {1} : {2})", a != 0 ? b : d},
      {"sqrt(({0})^2)", std::abs(a)},
  };
  const Term& form = forms[choice % forms.size()];
  return {fmt::format(fmt::runtime(form.text), left, right, d), form.value};
}

TEST(Expressions, AgreeWithIntegerArithmetic) {
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    const Term term = random_term(seed, 1 + static_cast<int>(seed % 3));
    ASSERT_EQ(evaluated(term.text), std::to_string(term.value)) << term.text;
  }
}

TEST(Expressions, AreExactBeyondDoubles) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const std::uint64_t n = random_bits(seed, 0) >> seed % 60 | 2U;
    const std::uint64_t d = random_bits(seed, 1) >> seed % 63 | 1U;
    ASSERT_EQ(evaluated(fmt::format("floor({} / {})", n, d)), std::to_string(n / d));
    ASSERT_EQ(evaluated(fmt::format("{} % {}", n, d)), std::to_string(n % d));
    ASSERT_EQ(evaluated(fmt::format("{0} * {1} / {1}", n, d)), std::to_string(n));
  }
  for (unsigned bits = 2; bits < 64; ++bits) {
    for (const std::uint64_t n : {(1ULL << bits) - 1, 1ULL << bits, (1ULL << bits) + 1}) {
      ASSERT_EQ(evaluated(fmt::format("ceil(log2({}))", n)), std::to_string(std::bit_width(n - 1)));
      ASSERT_EQ(evaluated(fmt::format("floor(sqrt({0} * {0} - 1))", n)), std::to_string(n - 1));
    }
  }
}

TEST(Expressions, HaveTheDocumentedForms) {
  for (const auto& [text, value] : std::vector<std::pair<std::string, std::string>>{
           {"7 / 2", "3.5"},
           {"0.1 * 30", "3"},
           {"1e3 + 2.5e-1 * 4 + .5 + 5e+0", "1006.5"},
           {"0.5 && 1", "1"},
           {"-2^2", "-4"},
           {"2^3^2", "512"},
           {"2^-2", "0.25"},
           {"27^(2/3)", "9"},
           {"2^64 - 1", "18446744073709551615"},
           {"(2^60 + 1) / 2", "1152921504606846977/2"},
           {"10 - 4 - 3 + 2 * 3 % 4", "5"},
           {"1 < 2 == 3 < 4", "1"},
           {"0 ? 1 : 0 ? 2 : 3", "3"},
           {"log10(0.001)", "-3"},
           {"floor(log(128) / log(2)) + log(512) / log(2)", "16"},
           {"sqrt(2)^2 == 2 && sqrt(3) * sqrt(12) == 6", "1"},
           {"1 / 0", "undefined"},
           {"max(1, 1 % 0)", "undefined"},
           {"1 % 0 != 0", "undefined"},
           {"1 % 0 || 1", "1"},
           {"sqrt(-1)", "undefined"},
           {"9^9^9", "undefined"},
           {"1e999999999", "undefined"},
       })
    EXPECT_EQ(evaluated(text), value) << text;
  for (const char* mistake : {"", "1 +", "(1", "1 2", "1, 2", "floor(1, 2)", "f(1)", "1 ? 2", "4x"})
    EXPECT_THROW(evaluated(mistake), InputError) << mistake;
}

KernelDescription description_with(
    const std::vector<std::pair<std::string, std::string>>& arguments) {
  KernelDescription description;
  description.parameters = {{"G", {"3", "5"}}};
  for (const auto& [name, text] : arguments) description.arguments[name].lanes = {{.text = text}};
  return description;
}

TEST(Expressions, DoNotDependOnTheOrderOfKeys) {
  std::vector<std::string> names{"a", "b", "c", "d"};
  do {
    const KernelDescription description =
        description_with({{names[0], "2 * G"},
                          {names[1], "2 * " + names[0]},
                          {names[2], names[0] + " + " + names[1]},
                          {names[3], names[2] + " * " + names[1]}});
    ExpressionEvaluator evaluator(description);
    for (const int g : {3, 5}) {
      evaluator.set({{"G", std::to_string(g)}});
      ASSERT_EQ(evaluator.count(description.arguments.at(names[3]).lanes[0]), 24 * g * g);
    }
  } while (std::next_permutation(names.begin(), names.end()));
  const KernelDescription circle = description_with({{"a", "G + b"}, {"b", "a"}});
  EXPECT_THAT([&] { const ExpressionEvaluator evaluator(circle); },
              ThrowsMessage<InputError>(HasSubstr("a needs b needs a")));
}

}  // namespace
}  // namespace clproof::kernels
