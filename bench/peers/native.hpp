#pragma once

#include <cstddef>

namespace clproof {

/// The textbook formula as a loop that the compiler vectorises, on every core.
void price_natively(std::size_t rows, const double* spot, const double* strike, const double* time,
                    const double* rate, const double* vol, double* call, double* put);

}  // namespace clproof
