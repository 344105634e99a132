set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

add_executable(clproof-fleet)
clproof_sources(clproof-fleet)
clproof_uses(clproof-fleet core harness ${products} report common pictures soaking)
target_link_libraries(clproof-fleet PRIVATE MPI::MPI_CXX)
