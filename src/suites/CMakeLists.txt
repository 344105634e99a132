clproof_module(suites
  SOURCES suites.cpp generated/suite.cpp
          api/arguments.cpp api/errors.cpp api/events.cpp api/launches.cpp api/linking.cpp
          api/script.cpp api/suite.cpp api/target.cpp api/transfers.cpp
          image/conversions.cpp image/formats.cpp image/plans.cpp image/sampler.cpp image/suite.cpp
          half/cases.cpp half/inputs.cpp half/plans.cpp half/source.cpp half/suite.cpp half/sweep.cpp
          program/suite.cpp workload/mandelbrot.cpp workload/pricing.cpp workload/suite.cpp
  EMBEDS half/frames.cl half/summarise.cl program/limits.cl
  USES base builtins checks generator isolation mandelbrot measure plan pricing runtime)
