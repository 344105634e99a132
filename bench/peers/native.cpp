#include "peers/native.hpp"

#include <cmath>

namespace clproof {

void price_natively(std::size_t rows, const double* spot, const double* strike, const double* time,
                    const double* rate, const double* vol, double* call, double* put) {
#pragma omp parallel for simd
  for (std::size_t row = 0; row < rows; ++row) {
    const double spread = vol[row] * std::sqrt(time[row]);
    const double growth = rate[row] * time[row];
    const double discounted = strike[row] * std::exp(-growth);
    const double d1 = (std::log(spot[row] / strike[row]) + growth) / spread + spread / 2;
    const double value = 0.5 * (spot[row] * std::erfc(-d1 * M_SQRT1_2) -
                                discounted * std::erfc((spread - d1) * M_SQRT1_2));
    call[row] = value;
    put[row] = value - spot[row] + discounted;
  }
}

}  // namespace clproof
