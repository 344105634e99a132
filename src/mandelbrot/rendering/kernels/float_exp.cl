// Complex numbers far past the range of reals: (x + i y) 2^exponent, an exponent for each lane.

// NEGLIGIBLE is far below any rounding error, and its square is still a normal number.
#if DOUBLE
#define BIAS 1023
#define MANTISSA_BITS 52
#define BITS long
#define NEGLIGIBLE -400
#else
#define BIAS 127
#define MANTISSA_BITS 23
#define BITS int
#define NEGLIGIBLE -60
#endif

typedef struct {
  reals x, y;
  masks exponent;
} complex_exp;

// 2^exponent, but 0 from `vanishing` down, which keeps slow subnormal numbers out of products.
INLINE reals power_of_two(masks exponent, int vanishing) {
  const masks biased = exponent > vanishing ? exponent + BIAS : 0;
  return JOIN(as_, VECTOR(REAL))(JOIN(convert_, VECTOR(BITS))(biased) << MANTISSA_BITS);
}

// The factor that brings a mantissa to an exponent no less than its own.
INLINE reals alignment(masks own, masks common) { return power_of_two(own - common, NEGLIGIBLE); }

INLINE masks larger_exponent(masks a, masks b) { return a > b ? a : b; }
INLINE masks exponent_of(reals positive) {
  return TO_MASKS(JOIN(as_, VECTOR(BITS))(positive) >> MANTISSA_BITS) - BIAS;
}

// Scales the larger part to between 1 and 2. Zero gets the lowest exponent.
INLINE complex_exp normalised(reals x, reals y, masks exponent) {
  const reals size = greater(fabs(x), fabs(y));
  const masks shift = exponent_of(size);
  const reals scale = power_of_two(-shift, -BIAS);
  complex_exp result;
  result.x = x * scale;
  result.y = y * scale;
  result.exponent = size > 0 ? larger_exponent(exponent + shift, LOWEST_EXPONENT) : LOWEST_EXPONENT;
  return result;
}

INLINE complex_exp widened(real x, real y, int exponent) {
  complex_exp result;
  result.x = x;
  result.y = y;
  result.exponent = exponent;
  return result;
}

INLINE complex_exp choose(masks first, complex_exp a, complex_exp b) {
  complex_exp chosen;
  chosen.x = first ? a.x : b.x;
  chosen.y = first ? a.y : b.y;
  chosen.exponent = first ? a.exponent : b.exponent;
  return chosen;
}

// The result is not normalised.
INLINE complex_exp product(complex_exp a, complex_exp b) {
  complex_exp result;
  result.x = MULTIPLY_ADD(a.x, b.x, -a.y * b.y);
  result.y = MULTIPLY_ADD(a.x, b.y, a.y * b.x);
  result.exponent = a.exponent + b.exponent;
  return result;
}

// a b + c. It rounds just as the same sum in plain reals does.
INLINE complex_exp multiply_add(complex_exp a, complex_exp b, complex_exp c) {
  const masks common = larger_exponent(a.exponent + b.exponent, c.exponent);
  const reals a_scale = alignment(a.exponent + b.exponent, common);
  const reals c_scale = alignment(c.exponent, common);
  const reals x = a.x * a_scale;
  const reals y = a.y * a_scale;
  return normalised(MULTIPLY_ADD(x, b.x, MULTIPLY_ADD(-y, b.y, c.x * c_scale)),
                    MULTIPLY_ADD(x, b.y, MULTIPLY_ADD(y, b.x, c.y * c_scale)), common);
}
