clproof_module(generator
  SOURCES constructs.cpp cooperation.cpp draft.cpp edits.cpp expressions.cpp families.cpp
          functions.cpp interpreter.cpp kernel.cpp kernel_plan.cpp operations.cpp places.cpp
          shared_memory.cpp shrink.cpp source.cpp statements.cpp tidy.cpp tree.cpp type.cpp value.cpp
  USES base builtins checks plan)
