clproof_module(builtins
  SOURCES allowed_set.cpp call_program.cpp call_run.cpp form.cpp form_samples.cpp hard_angles.cpp
          inputs.cpp mpfr_number.cpp numbers.cpp rules.cpp suite.cpp sweep.cpp
          tables/atomic.cpp tables/collective.cpp tables/common.cpp tables/convert.cpp
          tables/estimates.cpp tables/geometric.cpp tables/group_functions.cpp
          tables/group_memory.cpp tables/integer.cpp tables/math.cpp tables/math_references.cpp
          tables/math_rows.cpp tables/moves.cpp tables/operators.cpp tables/relational.cpp
          tables/relaxed.cpp tables/vector.cpp
  USES base checks isolation measure plan runtime
  LINKS PkgConfig::mpfr)
