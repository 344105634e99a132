clproof_module(suites
  SOURCES suites.cpp
          half/cases.cpp half/inputs.cpp half/plans.cpp half/source.cpp half/suite.cpp half/sweep.cpp
          program/suite.cpp workload/mandelbrot.cpp workload/pricing.cpp workload/suite.cpp
  EMBEDS half/frames.cl half/summarise.cl program/limits.cl
  USES base builtins checks isolation mandelbrot measure plan pricing runtime)
