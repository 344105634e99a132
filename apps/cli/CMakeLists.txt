add_executable(clproof_cli bench.cpp check.cpp check_run.cpp check_summary.cpp devices.cpp kernel_flags.cpp main.cpp
                           mandelbrot.cpp price.cpp report.cpp soak.cpp tune.cpp tune_kernel.cpp view.cpp)
set_target_properties(clproof_cli PROPERTIES OUTPUT_NAME clproof)
clproof_uses(clproof_cli base benchmarks books checks common io isolation kernel_files kernel_tuner
             locations mandelbrot measure page pictures plan pricing runtime soak suites)
