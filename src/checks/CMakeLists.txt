clproof_module(checks
  SOURCES child.cpp expectations.cpp experiment.cpp junit.cpp messages.cpp reproducer.cpp runner.cpp
          suites.cpp worker.cpp
          half/cases.cpp half/conversion.cpp half/inputs.cpp half/launch.cpp half/source.cpp
          half/suite.cpp half/sweep.cpp
          program/suite.cpp workload/mandelbrot.cpp workload/pricing.cpp workload/suite.cpp
  EMBEDS half/frames.cl program/limits.cl
  USES base mandelbrot measure pricing runtime
  LINKS nlohmann_json::nlohmann_json)
