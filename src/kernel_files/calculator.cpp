#include "kernel_files/calculator.hpp"

#include "base/text.hpp"
#include "runtime/group_size.hpp"

#include <fmt/format.h>
#include <muParser.h>

#include <algorithm>
#include <cmath>
#include <regex>

namespace clproof {
namespace {

// Every whole number up to here is a double, and a product of three such sizes is checked apart.
constexpr long double largest_count = 0x1p48;

void define_operators(mu::Parser& parser) {
  parser.ClearConst();
  parser.DefineOprt(
      "%", [](double a, double b) { return std::fmod(a, b); }, mu::prMUL_DIV, mu::oaLEFT, true);
  parser.DefineInfixOprt("!", [](double a) { return a == 0 ? 1.0 : 0.0; });
  parser.DefineFun(
      "floor", +[](double a) { return std::floor(a); });
  parser.DefineFun(
      "ceil", +[](double a) { return std::ceil(a); });
  parser.DefineFun(
      "round_up", +[](double a, double step) { return std::ceil(a / step) * step; });
}

}  // namespace

Calculator::Calculator(const KernelFile& file) {
  for (const Parameter& parameter : file.parameters) {
    if (parameter.is_numeric()) variables_[parameter.name] = 0;
  }
  for (const auto& [name, entry] : file.arguments) {
    if (entry.lanes.size() != 1 || !is_identifier(name) || variables_.contains(name)) continue;
    const Formula& formula = entry.lanes[0];
    variables_[name] = static_cast<double>(formula.number.value_or(NAN));
    if (!formula.number) derived_.emplace_back(&variables_[name], &formula);
  }
  std::stable_sort(derived_.begin(), derived_.end(), [](const auto& a, const auto& b) {
    return a.second->place.line < b.second->place.line;
  });
}

Calculator::~Calculator() = default;

double* Calculator::variable(const std::string& parameter) {
  const auto found = variables_.find(parameter);
  return found == variables_.end() ? nullptr : &found->second;
}

void Calculator::set(const Macros& macros) {
  for (const auto& [name, text] : macros) {
    if (double* number = variable(name)) *number = parse_number<double>(text).value_or(NAN);
  }
  update();
}

void Calculator::update() {
  // So that one which names a later one gives no number, and not a stale one.
  for (const auto& [number, formula] : derived_) *number = NAN;
  for (const auto& [number, formula] : derived_) *number = static_cast<double>(value(*formula));
}

mu::Parser& Calculator::parser_for(const Formula& formula) {
  if (const auto found = parsers_.find(&formula); found != parsers_.end()) return *found->second;
  const auto refuse = [&](const std::string& problem) {
    formula.place.refuse(fmt::format("in {}, {}", quote(formula.text), problem));
  };
  if (std::regex_search(formula.text, std::regex("(^|[^=!<>])=($|[^=])")))
    refuse("write == to compare");
  if (std::regex_search(formula.text, std::regex(R"(//|\*\*|\b(and|or|not)\b)"))) {
    refuse("write floor(a / b), ^, &&, || and ! for Python's //, **, and, or and not");
  }
  auto parser = std::make_unique<mu::Parser>();
  try {
    define_operators(*parser);
    parser->SetExpr(formula.text);
    for (const auto& used : mu::varmap_type(parser->GetUsedVar())) {
      double* number = variable(used.first);
      if (number == nullptr)
        refuse(quote(used.first) + " is not a numeric parameter or a scalar argument");
      parser->DefineVar(used.first, number);
    }
    parser->Eval();
  } catch (const mu::ParserError& error) {
    refuse("there is a mistake: " + printable(error.GetMsg()));
  }
  if (parser->GetNumResults() != 1) refuse("a comma may only separate a function's arguments");
  return *(parsers_[&formula] = std::move(parser));
}

long double Calculator::value(const Formula& formula) {
  return formula.number ? *formula.number : parser_for(formula).Eval();
}

std::size_t Calculator::count(const Formula& formula) {
  const long double number = value(formula);
  if (number >= 1 && number <= largest_count && number == std::floor(number))
    return static_cast<std::size_t>(number);
  const std::string given = formula.number ? "it" : quote(formula.text);
  throw InvalidCandidate(formula.place,
                         fmt::format("{} is {}, which is not a whole number from 1 to 2^48", given,
                                     static_cast<double>(number)));
}

Range Calculator::range(const KernelCall& call, const DeviceInfo& device) {
  Range range;
  long double items = 1;
  for (const Formula& size : call.global) items *= range.global.emplace_back(count(size));
  if (items > largest_count)
    throw InvalidCandidate(call.global[0].place, "that is over 2^48 work-items");
  for (const Formula& size : call.local) range.local.push_back(count(size));
  if (const std::string problem = group_size_problem(range, device); !problem.empty()) {
    throw InvalidCandidate(call.local[0].place, problem);
  }
  return range;
}

}  // namespace clproof
