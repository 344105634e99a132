#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace clproof::kernels {

/// An exact fraction, an infinity, or undefined. Division by zero gives an undefined number, as
/// does a result of over 4,096 bits, and arithmetic passes that on.
class Number {
 public:
  Number() = default;
  explicit Number(std::int64_t whole) : numerator_(whole) {}

  /// A fraction is taken to be the shortest decimal that gives its double, so 0.1 is a tenth.
  static Number of(long double value);
  /// Reads a decimal such as "-12", "0.5" or "1e6".
  static std::optional<Number> parse(std::string_view text);
  static Number undefined();

  bool is_defined() const;
  bool is_whole() const;
  /// Whether it is defined and not zero.
  bool is_true() const { return big_ ? is_defined() : numerator_ != 0; }
  /// The value, which is exact for a long or a ulong, and otherwise the nearest double.
  long double rounded() const;
  /// The value for a message. A fraction never looks whole.
  std::string text() const;

  Number operator+(const Number& other) const;
  Number operator-(const Number& other) const;
  Number operator*(const Number& other) const;
  Number operator/(const Number& other) const;
  /// The remainder has this number's sign, as in C.
  Number operator%(const Number& other) const;
  std::partial_ordering operator<=>(const Number& other) const;
  bool operator==(const Number& other) const { return std::is_eq(*this <=> other); }

  Number floor() const;
  Number ceil() const;
  /// This and `apply` round an irrational result to 256 bits. Arithmetic on such results gives a
  /// short number if it is within 2^-200 of one, so that log(128) / log(2) is 7.
  Number power(const Number& exponent) const;
  /// Applies a function such as "sqrt" or "log2". It gives nothing if there is no such function.
  std::optional<Number> apply(std::string_view function) const;

 private:
  /// A number that does not fit in two longs.
  struct Big;
  explicit Number(Big big);
  Big as_big() const;
  template <class Operation>
  Number combine(const Number& other, const Operation& operation) const;

  bool is_small_whole() const { return !big_ && denominator_ == 1; }

  /// A whole number, or the quotient of two, which need not be in its lowest terms. A search may
  /// evaluate many millions of those, and GMP would take several times as long.
  std::int64_t numerator_ = 0;
  std::int64_t denominator_ = 1;
  /// Any other number.
  std::shared_ptr<const Big> big_;
};

}  // namespace clproof::kernels
