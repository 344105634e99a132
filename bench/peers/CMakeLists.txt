find_package(OpenMP REQUIRED)
find_library(QUANTLIB_LIBRARY NAMES libQuantLib.a QuantLib REQUIRED)

clproof_module(peers USES core harness mandelbrot options report common
               LINKS OpenMP::OpenMP_CXX ${QUANTLIB_LIBRARY} m)
# -ffast-math is what lets the compiler call glibc's vector functions (libmvec).
set(native_options -O3 -ffast-math -ffp-contract=fast -march=native)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  list(APPEND native_options -mprefer-vector-width=512)
endif()
set_source_files_properties(native.cpp PROPERTIES COMPILE_OPTIONS "${native_options}")

set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_executable(clproof-peers main.cpp)
clproof_uses(clproof-peers core harness options report common peers)
