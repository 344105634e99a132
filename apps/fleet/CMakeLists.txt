set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

add_executable(clproof-fleet benchmarking.cpp checking.cpp exchange.cpp main.cpp members.cpp ranks.cpp
                             rendering.cpp settings.cpp soaking.cpp worker.cpp)
clproof_uses(clproof-fleet base benchmarks checks common io isolation locations mandelbrot measure
             pictures plan runtime soak suites)
target_link_libraries(clproof-fleet PRIVATE MPI::MPI_CXX)
