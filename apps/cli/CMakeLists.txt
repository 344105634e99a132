add_executable(clproof_cli bench.cpp check.cpp check_summary.cpp devices.cpp main.cpp mandelbrot.cpp
                           price.cpp report.cpp tune.cpp view.cpp)
set_target_properties(clproof_cli PROPERTIES OUTPUT_NAME clproof)
clproof_uses(clproof_cli base benchmarks books checks common io isolation locations mandelbrot
             measure page pictures plan pricing runtime suites)
