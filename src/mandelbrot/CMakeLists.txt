clproof_module(mandelbrot
  SOURCES band_worker.cpp bla.cpp colouring.cpp decimal.cpp deep_iterator.cpp digit_products.cpp
          direct_iterator.cpp fixed_orbit.cpp geometry.cpp kernel_source.cpp limits.cpp minibrot.cpp
          nucleus.cpp orbit.cpp orbit_cache.cpp orbit_source.cpp palettes.cpp preview.cpp reference.cpp
          reference_colour.cpp renderer.cpp sample_grid.cpp self_test.cpp verify.cpp
  EMBEDS kernels/colour.cl kernels/deep.cl kernels/direct.cl kernels/exterior.cl
         kernels/float_exp.cl kernels/samples.cl kernels/scalar_batches.cl kernels/step.cl kernels/vector_batches.cl
  USES base measure runtime
  LINKS PkgConfig::mpfr)
# Its products are exact, so fusing them changes nothing but the speed.
set_source_files_properties(digit_products.cpp PROPERTIES COMPILE_OPTIONS "-O2;-ffp-contract=fast"
                            SKIP_UNITY_BUILD_INCLUSION ON)
