clproof_module(measure
  SOURCES compare.cpp fill.cpp largest_errors.cpp passes.cpp sampling.cpp self_test.cpp table.cpp
          tuning.cpp units.cpp
  USES base runtime
  LINKS nlohmann_json::nlohmann_json)
