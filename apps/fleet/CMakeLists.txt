set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

add_executable(clproof-fleet device_worker.cpp main.cpp members.cpp ranks.cpp rendering.cpp
                             settings.cpp survey.cpp worker.cpp)
clproof_uses(clproof-fleet base benchmarks checks common isolation locations mandelbrot measure
             pictures plan runtime suites)
target_link_libraries(clproof-fleet PRIVATE MPI::MPI_CXX)
