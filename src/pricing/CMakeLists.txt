clproof_module(pricing
  SOURCES column_kernel.cpp columns.cpp kernel_source.cpp pricer.cpp reference.cpp samples.cpp
          self_test.cpp status.cpp verify.cpp
  EMBEDS kernels/coefficients.cl kernels/columns.cl kernels/implied_vol.cl kernels/market.cl
          kernels/maths.cl kernels/price.cl
  USES base measure runtime)
