clproof_module(checks
  SOURCES case.cpp case_worker.cpp diagnosis.cpp expectations.cpp failure_limits.cpp
          fault_result.cpp grouping.cpp journal.cpp junit.cpp outcome.cpp runner.cpp selection.cpp
          test_context.cpp triage.cpp worker.cpp
  EMBEDS ${PROJECT_SOURCE_DIR}/examples/known-failures.txt
  USES base io isolation measure plan runtime)
