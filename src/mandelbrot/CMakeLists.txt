clproof_module(mandelbrot
  SOURCES band_worker.cpp decimal.cpp deep_iterator.cpp direct_iterator.cpp geometry.cpp
          kernel_source.cpp limits.cpp orbit.cpp palettes.cpp probe.cpp reference.cpp renderer.cpp
          skips.cpp verify.cpp
  EMBEDS kernels/colour.cl kernels/deep.cl kernels/direct.cl kernels/samples.cl kernels/wide.cl
  USES measure
  LINKS PkgConfig::mpfr)
