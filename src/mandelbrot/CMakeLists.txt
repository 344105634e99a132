clproof_module(mandelbrot
  SOURCES band_worker.cpp bla.cpp decimal.cpp deep_iterator.cpp direct_iterator.cpp geometry.cpp
          kernel_source.cpp limits.cpp orbit.cpp palettes.cpp preview.cpp reference.cpp renderer.cpp
          sample_grid.cpp self_test.cpp verify.cpp
  EMBEDS kernels/colour.cl kernels/deep.cl kernels/direct.cl kernels/float_exp.cl kernels/samples.cl
  USES base measure runtime
  LINKS PkgConfig::mpfr)
