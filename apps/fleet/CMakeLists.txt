set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

add_executable(clproof-fleet main.cpp ranks.cpp rendering.cpp settings.cpp station.cpp survey.cpp
                             worker.cpp)
clproof_uses(clproof-fleet base benchmarks checks common locations mandelbrot measure pictures
             runtime)
target_link_libraries(clproof-fleet PRIVATE MPI::MPI_CXX)
