clproof_module(checks
  SOURCES case.cpp case_worker.cpp diagnosis.cpp expectations.cpp grouping.cpp journal.cpp junit.cpp
          runner.cpp selection.cpp suites.cpp test_context.cpp worker.cpp
          half/cases.cpp half/inputs.cpp half/plans.cpp half/source.cpp half/suite.cpp half/sweep.cpp
          program/suite.cpp workload/mandelbrot.cpp workload/pricing.cpp workload/suite.cpp
  EMBEDS half/frames.cl half/summarise.cl program/limits.cl
         ${PROJECT_SOURCE_DIR}/examples/known-failures.txt
  USES base isolation mandelbrot measure plan pricing runtime)
