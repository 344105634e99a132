// Made by scripts/fit_coefficients.py. Errors are those of the fits, before rounding.

// (exp(x) - 1) / x for |x| <= ln(2) / 2. Relative error in exp: 3.4e-18.
INLINE reals exp_series(reals x) {
  reals sum = 2.4991279202884827e-08;
  sum = fma(sum, x, (reals)(2.763121579723227e-07));
  sum = fma(sum, x, (reals)(2.755762822382174e-06));
  sum = fma(sum, x, (reals)(2.4801490159099956e-05));
  sum = fma(sum, x, (reals)(0.0001984126943380036));
  sum = fma(sum, x, (reals)(0.0013888888946779253));
  sum = fma(sum, x, (reals)(0.008333333333551818));
  sum = fma(sum, x, (reals)(0.041666666666516354));
  sum = fma(sum, x, (reals)(0.1666666666666621));
  sum = fma(sum, x, (reals)(0.5000000000000012));
  sum = fma(sum, x, (reals)(1.0));
  return sum;
}

// (2 atanh(s) - 2 s) / s^3 at x = s^2, for |s| <= 0.1717.
// Relative error in atanh: 1.3e-18.
INLINE reals atanh_series(reals x) {
  reals sum = 0.14799282509845013;
  sum = fma(sum, x, (reals)(0.1531373510347197));
  sum = fma(sum, x, (reals)(0.1818357593377485));
  sum = fma(sum, x, (reals)(0.22222198364464696));
  sum = fma(sum, x, (reals)(0.28571428744270333));
  sum = fma(sum, x, (reals)(0.39999999999406943));
  sum = fma(sum, x, (reals)(0.6666666666666735));
  return sum;
}

// N(-x) exp(x^2 / 2) is numerator / denominator for 0 <= x <= 76.
// Error in N(-x): 4.7e-17 absolute and 4.7e-14 relative.
INLINE reals tail_numerator(reals x) {
  reals sum = 7.09096057559776e-06;
  sum = fma(sum, x, (reals)(0.00016724283086998103));
  sum = fma(sum, x, (reals)(0.0019094346938271988));
  sum = fma(sum, x, (reals)(0.0135948546481052));
  sum = fma(sum, x, (reals)(0.06559782765638857));
  sum = fma(sum, x, (reals)(0.21935441980187662));
  sum = fma(sum, x, (reals)(0.4982505869200221));
  sum = fma(sum, x, (reals)(0.7104674071157814));
  sum = fma(sum, x, (reals)(0.5));
  return sum;
}

INLINE reals tail_denominator(reals x) {
  reals sum = 1.777440227270206e-05;
  sum = fma(sum, x, (reals)(0.00041921560868063304));
  sum = fma(sum, x, (reals)(0.004804017385079341));
  sum = fma(sum, x, (reals)(0.03449646318122375));
  sum = fma(sum, x, (reals)(0.16918004513626142));
  sum = fma(sum, x, (reals)(0.583079261641515));
  sum = fma(sum, x, (reals)(1.4039555788510307));
  sum = fma(sum, x, (reals)(2.266862896389519));
  sum = fma(sum, x, (reals)(2.2188193750344496));
  sum = fma(sum, x, (reals)(1.0));
  return sum;
}
