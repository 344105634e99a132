// Integer arithmetic that reports overflow and division by zero, and then has a defined result.

#define CLP_CHECKED(T, name) CLP_INLINE T clp_##name##_##T(CLP_STATE, ulong where, T a, T b)

// With a constant operand, each of these tests folds to one comparison.
#define CLP_SUMS(T)                                                      \
  CLP_CHECKED(T, add) {                                                  \
    const T sum = (u##T)a + (u##T)b;                                     \
    clp_fault(clp, where, clp_overflow, (sum < a) != (b < 0), 0, a, b);  \
    return sum;                                                          \
  }                                                                      \
  CLP_CHECKED(T, subtract) {                                             \
    const T rest = (u##T)a - (u##T)b;                                    \
    clp_fault(clp, where, clp_overflow, (rest > a) != (b < 0), 0, a, b); \
    return rest;                                                         \
  }

#define CLP_DIVISIONS(T, overflows)                                        \
  CLP_CHECKED(T, divisor) {                                                \
    clp_fault(clp, where, clp_zero_division, b == 0, 0, a, b);             \
    clp_fault(clp, where, clp_overflow, overflows, 0, a, b);               \
    return b == 0 || (overflows) ? 1 : b;                                  \
  }                                                                        \
  CLP_CHECKED(T, divide) { return a / clp_divisor_##T(clp, where, a, b); } \
  CLP_CHECKED(T, remainder) { return a % clp_divisor_##T(clp, where, a, b); }

CLP_SUMS(int)
CLP_SUMS(long)
CLP_DIVISIONS(int, a == INT_MIN && b == -1)
CLP_DIVISIONS(long, a == LONG_MIN && b == -1)
CLP_DIVISIONS(uint, false)
CLP_DIVISIONS(ulong, false)

CLP_CHECKED(int, multiply) {
  const long product = (long)a * b;
  clp_fault(clp, where, clp_overflow, product != (int)product, 0, a, b);
  return product;
}

CLP_CHECKED(long, multiply) {
  const long product = (ulong)a * (ulong)b;
  clp_fault(clp, where, clp_overflow, mul_hi(a, b) != product >> 63, 0, a, b);
  return product;
}
