#include "kernels/expressions/expression.hpp"

#include <clproof/error.hpp>
#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <numeric>
#include <vector>

namespace clproof::kernels {
namespace {

using Operands = std::vector<Number>;

Number truth(bool value) { return Number(value ? 1 : 0); }

template <class Operation>
Expression arithmetic(Expression left, Expression right) {
  return
      [left = std::move(left), right = std::move(right)] { return Operation()(left(), right()); };
}

template <bool (*Holds)(std::partial_ordering)>
Expression comparison(Expression left, Expression right) {
  return [left = std::move(left), right = std::move(right)] {
    const std::partial_ordering order = left() <=> right();
    return order == std::partial_ordering::unordered ? Number::undefined() : truth(Holds(order));
  };
}

// Either operand can settle it, even if the other is undefined, as in `W == 0 || n % W == 0`.
template <bool Decisive>
Expression logic(Expression left, Expression right) {
  return [left = std::move(left), right = std::move(right)] {
    const Number first = left();
    if (first.is_defined() && first.is_true() == Decisive) return truth(Decisive);
    const Number second = right();
    if (second.is_defined() && second.is_true() == Decisive) return truth(Decisive);
    return first.is_defined() && second.is_defined() ? truth(!Decisive) : Number::undefined();
  };
}

struct BinaryOperator {
  std::string_view symbol;
  int precedence;
  Expression (*make)(Expression, Expression);
};

// The precedence is C's. A symbol comes before any shorter one that starts it.
constexpr auto binary_operators = std::to_array<BinaryOperator>({
    {"||", 1, logic<true>},
    {"&&", 2, logic<false>},
    {"==", 3, comparison<std::is_eq>},
    {"!=", 3, comparison<std::is_neq>},
    {"<=", 4, comparison<std::is_lteq>},
    {">=", 4, comparison<std::is_gteq>},
    {"<", 4, comparison<std::is_lt>},
    {">", 4, comparison<std::is_gt>},
    {"+", 5, arithmetic<std::plus<>>},
    {"-", 5, arithmetic<std::minus<>>},
    {"*", 6, arithmetic<std::multiplies<>>},
    {"/", 6, arithmetic<std::divides<>>},
    {"%", 6, arithmetic<std::modulus<>>},
});

Number sum_of(const Operands& x) { return std::accumulate(x.begin(), x.end(), Number()); }

struct ExactFunction {
  std::string_view name;
  /// The number of operands, or 0 for any number.
  std::size_t operands;
  Number (*compute)(const Operands&);
};

constexpr auto exact_functions = std::to_array<ExactFunction>({
    {"floor", 1, [](const Operands& x) { return x[0].floor(); }},
    {"ceil", 1, [](const Operands& x) { return x[0].ceil(); }},
    {"rint", 1, [](const Operands& x) { return (x[0] + Number(1) / Number(2)).floor(); }},
    {"round_up", 2, [](const Operands& x) { return (x[0] / x[1]).ceil() * x[1]; }},
    {"abs", 1, [](const Operands& x) { return std::max(x[0], Number() - x[0]); }},
    {"sign", 1, [](const Operands& x) { return truth(x[0] > Number()) - truth(x[0] < Number()); }},
    {"min", 0, [](const Operands& x) { return *std::min_element(x.begin(), x.end()); }},
    {"max", 0, [](const Operands& x) { return *std::max_element(x.begin(), x.end()); }},
    {"sum", 0, sum_of},
    {"avg", 0, [](const Operands& x) { return sum_of(x) / Number(std::ssize(x)); }},
});

// A real function takes microseconds, and a search gives it the same few operands over and over.
Expression memoised(std::string function, Expression operand) {
  constexpr std::size_t max_entries = 1 << 16;
  return [function = std::move(function), operand = std::move(operand),
          known = std::make_shared<std::map<Number, Number>>()] {
    Number value = operand();
    if (!value.is_defined()) return value;
    if (const auto found = known->find(value); found != known->end()) return found->second;
    if (known->size() == max_entries) known->clear();
    return (*known)[value] = value.apply(function).value_or(Number::undefined());
  };
}

class ExpressionParser {
 public:
  ExpressionParser(std::string_view text, const VariableLookup& lookup)
      : rest_(trim(text)), lookup_(lookup) {}

  Expression whole() {
    Expression expression = conditional();
    if (!rest_.empty()) refuse("an operator");
    return expression;
  }

 private:
  [[noreturn]] void refuse(std::string_view wanted) const {
    const std::string_view word = next_word();
    if (rest_.starts_with("//") || rest_.starts_with("**") || word == "and" || word == "or" ||
        word == "not")
      throw InputError("write floor(a / b), ^, &&, || and ! for Python's //, **, and, or and not");
    if (rest_.starts_with('=')) throw InputError("write == to compare");
    throw InputError(fmt::format("there is a mistake: {} should come {}", wanted,
                                 rest_.empty() ? "at the end" : "before " + quote(rest_)));
  }

  bool take(std::string_view symbol) {
    if (!rest_.starts_with(symbol)) return false;
    rest_ = trim(rest_.substr(symbol.size()));
    return true;
  }

  void require(std::string_view symbol) {
    if (!take(symbol)) refuse(quote(symbol));
  }

  // Gives a name, or a number with its exponent.
  std::string_view next_word() const {
    std::size_t end = 0;
    for (; end < rest_.size(); ++end) {
      const auto c = static_cast<unsigned char>(rest_[end]);
      const bool is_exponent_sign = (c == '+' || c == '-') && end > 1 &&
                                    std::tolower(rest_[end - 1]) == 'e' &&
                                    !is_identifier(rest_.substr(0, 1));
      if (std::isalnum(c) == 0 && c != '_' && c != '.' && !is_exponent_sign) break;
    }
    return rest_.substr(0, end);
  }

  Expression conditional() {
    Expression condition = binary(1);
    if (!take("?")) return condition;
    Expression if_true = conditional();
    require(":");
    return
        [condition = std::move(condition), if_true = std::move(if_true), if_false = conditional()] {
          Number value = condition();
          if (!value.is_defined()) return value;
          return value.is_true() ? if_true() : if_false();
        };
  }

  Expression binary(int min_precedence) {
    Expression left = unary();
    while (!rest_.starts_with("//") && !rest_.starts_with("**")) {
      const auto* found =
          std::find_if(binary_operators.begin(), binary_operators.end(),
                       [&](const BinaryOperator& each) { return rest_.starts_with(each.symbol); });
      if (found == binary_operators.end() || found->precedence < min_precedence) break;
      take(found->symbol);
      left = found->make(std::move(left), binary(found->precedence + 1));
    }
    return left;
  }

  Expression unary() {
    if (take("+")) return unary();
    if (take("-")) return [operand = unary()] { return Number() - operand(); };
    if (take("!")) return comparison<std::is_eq>(unary(), [] { return Number(); });
    Expression base = primary();
    if (!take("^")) return base;
    return [base = std::move(base), exponent = unary()] { return base().power(exponent()); };
  }

  Expression primary() {
    if (take("(")) {
      Expression inner = conditional();
      require(")");
      return inner;
    }
    const std::string word(next_word());
    const std::optional<Number> number = Number::parse(word);
    if (!number && (!is_identifier(word) || word == "not")) refuse("a number or a name");
    take(word);
    if (number) return [value = *number] { return value; };
    if (take("(")) return call(word);
    const Number* variable = lookup_(word);
    if (variable == nullptr)
      throw InputError(quote(word) + " is not a numeric parameter or a scalar argument");
    return [variable] { return *variable; };
  }

  Expression call(const std::string& name) {
    std::vector<Expression> operands;
    operands.push_back(conditional());
    while (take(",")) operands.push_back(conditional());
    require(")");
    const auto* exact = std::find_if(exact_functions.begin(), exact_functions.end(),
                                     [&](const ExactFunction& each) { return each.name == name; });
    const bool is_exact = exact != exact_functions.end();
    if (!is_exact && !Number().apply(name)) throw InputError("there is no function " + quote(name));
    const std::size_t wanted = is_exact ? exact->operands : 1;
    if (wanted != 0 && operands.size() != wanted)
      throw InputError(fmt::format("{} takes {}", name, count_of(wanted, "number")));
    if (!is_exact) return memoised(name, std::move(operands[0]));
    return [exact, operands = std::move(operands)] {
      Operands values;
      for (const Expression& operand : operands) {
        if (!values.emplace_back(operand()).is_defined()) return values.back();
      }
      return exact->compute(values);
    };
  }

  std::string_view rest_;
  const VariableLookup& lookup_;
};

}  // namespace

Expression parse_expression(std::string_view text, const VariableLookup& lookup) {
  return ExpressionParser(text, lookup).whole();
}

}  // namespace clproof::kernels
