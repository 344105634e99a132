clproof_module(plan
  SOURCES allowed.cpp api_functions.cpp array.cpp c_text.cpp call_executor.cpp call_printer.cpp
          executor.cpp failure_profile.cpp half.cpp header_copies.cpp image.cpp judge.cpp
          kernel_file_text.cpp printer.cpp reducer.cpp switch_text.cpp
  USES base measure runtime
  LINKS nlohmann_json::nlohmann_json)
# At -O2, GCC does not vectorise the loops that fill and compare buffers.
target_compile_options(clproof_plan PRIVATE -ftree-vectorize)
