set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

add_executable(clproof-fleet main.cpp ranks.cpp rendering.cpp settings.cpp station.cpp survey.cpp
                             worker.cpp)
target_link_libraries(clproof-fleet PRIVATE clproof_common MPI::MPI_CXX)
