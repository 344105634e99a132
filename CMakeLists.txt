cmake_minimum_required(VERSION 3.25)
project(clproof VERSION 0.1.0 LANGUAGES CXX)

option(CLPROOF_VIEWER "Build the window of `clproof view`, which needs SDL2" OFF)
option(CLPROOF_TESTS "Build the tests and examples" OFF)
option(CLPROOF_BENCHMARKS "Build the benchmarks" OFF)
option(CLPROOF_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# The host references replay exact roundings, so the compiler must not fuse any.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    -Wno-missing-field-initializers -ffp-contract=off)
if(CLPROOF_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

include(cmake/dependencies.cmake)
include(cmake/modules.cmake)

# Modules may use only those that their own CMakeLists.txt names.
set(modules base runtime measure io pricing books mandelbrot locations checks benchmarks page)
add_library(clproof INTERFACE)
add_library(clproof::clproof ALIAS clproof)
target_link_libraries(clproof INTERFACE clproof_public)
foreach(module IN LISTS modules)
  add_subdirectory(src/${module})
  target_link_libraries(clproof INTERFACE $<LINK_ONLY:clproof_${module}>)
endforeach()

add_subdirectory(apps/common)
add_subdirectory(apps/cli)
if(CLPROOF_VIEWER)
  add_subdirectory(apps/viewer)
endif()
if(CLPROOF_BENCHMARKS)
  add_subdirectory(bench)
endif()
if(CLPROOF_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
