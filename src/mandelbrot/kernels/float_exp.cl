// Complex numbers far past the range of doubles: (x + i y) 2^exponent, an exponent for each lane.

typedef struct {
  reals x, y;
  masks exponent;
} complex_exp;

// 2^exponent, but 0 from `vanishing` down, which keeps slow subnormal numbers out of products.
INLINE reals power_of_two(masks exponent, int vanishing) {
  const masks biased = exponent > vanishing ? exponent + 1023 : 0;
  return VECTOR(as_double)(VECTOR(convert_long)(biased) << 52);
}

// The factor that brings a mantissa to an exponent no less than its own.
INLINE reals alignment(masks own, masks common) { return power_of_two(own - common, -400); }

INLINE masks larger_exponent(masks a, masks b) { return a > b ? a : b; }
INLINE masks exponent_of(reals positive) {
  return TO_MASKS(VECTOR(as_long)(positive) >> 52) - 1023;
}

// With the larger part from 1 to 2, or the lowest exponent for zero.
INLINE complex_exp normalised(reals x, reals y, masks exponent) {
  const reals size = greater(fabs(x), fabs(y));
  const masks shift = exponent_of(size);
  const reals scale = power_of_two(-shift, -1023);
  complex_exp result;
  result.x = x * scale;
  result.y = y * scale;
  result.exponent = size > 0 ? larger_exponent(exponent + shift, LOWEST_EXPONENT) : LOWEST_EXPONENT;
  return result;
}

INLINE complex_exp widened(double x, double y, int exponent) {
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

// Not normalised.
INLINE complex_exp product(complex_exp a, complex_exp b) {
  complex_exp result;
  result.x = fma(a.x, b.x, -a.y * b.y);
  result.y = fma(a.x, b.y, a.y * b.x);
  result.exponent = a.exponent + b.exponent;
  return result;
}

// a b + c. It rounds just as the same sum in plain doubles does.
INLINE complex_exp multiply_add(complex_exp a, complex_exp b, complex_exp c) {
  const masks common = larger_exponent(a.exponent + b.exponent, c.exponent);
  const reals a_scale = alignment(a.exponent + b.exponent, common);
  const reals c_scale = alignment(c.exponent, common);
  const reals x = a.x * a_scale;
  const reals y = a.y * a_scale;
  return normalised(fma(x, b.x, fma(-y, b.y, c.x * c_scale)),
                    fma(x, b.y, fma(y, b.x, c.y * c_scale)), common);
}
