clproof_module(benchmarks
  SOURCES arithmetic.cpp catalogue.cpp half.cpp isolated.cpp link.cpp mandelbrot.cpp memory.cpp
          option_book.cpp pricing.cpp runner.cpp tunables.cpp tuner.cpp
  EMBEDS kernels/arithmetic.cl kernels/half.cl kernels/memory.cl
  USES base isolation mandelbrot measure plan pricing runtime)
