cmake_minimum_required(VERSION 3.25)
project(clproof VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "Verified OpenCL workloads, driver checks and benchmarks")

option(CLPROOF_VIEWER "Build the window of `clproof view`, which needs SDL2" OFF)
option(CLPROOF_FLEET "Build clproof-fleet, which needs MPI" OFF)
option(CLPROOF_PYTHON "Build the Python module, which needs nanobind" OFF)
option(CLPROOF_TESTS "Build the tests and examples" OFF)
option(CLPROOF_BENCHMARKS "Build the peers that clproof is compared with" OFF)
option(CLPROOF_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# The host references replay exact roundings, so the compiler must not fuse any. At -O2, GCC would
# leave loops of unknown length scalar.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    -Wno-missing-field-initializers -ffp-contract=off -ftree-vectorize
                    $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
# Clang would report deprecations inside GCC's library.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
if(CLPROOF_SANITIZE)
  # The checks of each pointer's use add a third to the build, and ASan catches most of what they do.
  add_compile_options(-fsanitize=address,undefined -fno-sanitize=null,vptr,pointer-overflow
                      -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/modules.cmake)

set(products kernels driver soak options mandelbrot)
foreach(module IN ITEMS core harness ${products} report)
  add_subdirectory(src/${module})
endforeach()

# What other programs link. It is shared so that they need none of its dependencies but OpenCL.
add_library(clproof SHARED)
add_library(clproof::clproof ALIAS clproof)
target_link_libraries(clproof PUBLIC clproof_public)
# The soname changes only when old binaries would break, as they do when a public struct grows.
set_target_properties(clproof PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0.3)
target_link_options(clproof PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
# The modules that define what include/ declares.
foreach(module IN ITEMS core harness kernels options mandelbrot)
  target_sources(clproof PRIVATE $<TARGET_OBJECTS:clproof_${module}>)
  clproof_uses(clproof ${module})
endforeach()

add_subdirectory(apps/common)
add_subdirectory(apps/pictures)
add_subdirectory(apps/soaking)
add_subdirectory(apps/cli)
if(NOT CLPROOF_SANITIZE)
  add_subdirectory(apps/recorder)
endif()
if(CLPROOF_VIEWER)
  add_subdirectory(apps/viewer)
endif()
if(CLPROOF_FLEET)
  add_subdirectory(apps/fleet)
endif()
if(CLPROOF_PYTHON)
  add_subdirectory(python)
endif()
if(CLPROOF_BENCHMARKS)
  add_subdirectory(bench/peers)
endif()
if(CLPROOF_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
if(NOT SKBUILD)
  include(cmake/packaging.cmake)
endif()
