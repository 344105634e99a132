clproof_module(measure SOURCES compare.cpp fill.cpp passes.cpp table.cpp timing.cpp USES base)
