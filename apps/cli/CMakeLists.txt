add_executable(clproof_cli bench.cpp check.cpp devices.cpp main.cpp mandelbrot.cpp price.cpp
                           report.cpp tune.cpp view.cpp)
set_target_properties(clproof_cli PROPERTIES OUTPUT_NAME clproof)
target_link_libraries(clproof_cli PRIVATE clproof_books clproof_common clproof_page)
