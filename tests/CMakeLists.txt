find_package(GTest REQUIRED)
find_package(Python REQUIRED COMPONENTS Interpreter)

add_library(fault_layer MODULE faults/calls.cpp faults/hardware.cpp faults/layer.cpp)
set_target_properties(fault_layer PROPERTIES CXX_VISIBILITY_PRESET default)
target_link_libraries(fault_layer PRIVATE clproof_public)

add_executable(broken_worker faults/broken_worker.cpp)
clproof_uses(broken_worker base checks isolation measure plan runtime suites)

add_executable(library_tests
  fuzz/readers.cpp library/american.cpp library/book.cpp library/book_cells.cpp library/builtins.cpp
  library/cache.cpp library/compare.cpp library/csv.cpp library/expectations.cpp
  library/expressions.cpp library/fuzz.cpp library/generator.cpp library/half.cpp library/images.cpp
  library/implied_vol.cpp library/includes.cpp library/kernel_files.cpp library/measuring.cpp
  library/minibrots.cpp library/orbits.cpp library/own_kernels.cpp library/plans.cpp library/png.cpp
  library/pricing.cpp library/renderer.cpp library/runner.cpp library/runtime.cpp
  library/scheduler.cpp library/soak.cpp)
target_compile_definitions(library_tests PRIVATE BROKEN_WORKER="$<TARGET_FILE:broken_worker>")
# Optimising the tests' own code would take longer than they run.
target_compile_options(library_tests PRIVATE $<$<CONFIG:Release>:-O0>)
add_dependencies(library_tests broken_worker)
target_include_directories(library_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
set(modules base benchmarks books builtins checks generator io isolation kernel_files kernel_tuner
            locations mandelbrot measure npy pictures plan pricing runtime soak suites)
clproof_uses(library_tests ${modules})
target_link_libraries(library_tests PRIVATE GTest::gmock_main)

# Both builds share what the driver has compiled, which is most of a test's time. LeakSanitizer
# crashes on the thread-local storage of PoCL's LLVM if ASan tracks that.
set(environment
    ASAN_OPTIONS=intercept_tls_get_addr=0
    XDG_CACHE_HOME=${PROJECT_SOURCE_DIR}/build/test-cache
    XDG_CONFIG_HOME=${CMAKE_CURRENT_BINARY_DIR}/no-config
    LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/driver-leaks.txt:print_suppressions=0
    PYTHONPATH=${PROJECT_BINARY_DIR}/python
    CLPROOF_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
    CLPROOF_FAULT_LAYER=$<TARGET_FILE:fault_layer>)

function(clproof_test name)
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 900)
endfunction()

clproof_test(library library_tests --gtest_brief=1)
clproof_test(example own_kernel)

set(topics arguments books locations)
if(NOT CLPROOF_SANITIZE)
  list(APPEND topics bench book_checks builtins chains check check_runs deep_zoom distances docs
       driver_behaviour exports faults films generated kernel_files kernel_mistakes kernel_sources
       kernel_verdicts known_failures mandelbrot minibrots mishaps oclgrind palettes pictures
       planted_calls planted_faults planted_rows pricing programs report reproducers soak
       soak_mishaps stored tune vendors)
  if(CLPROOF_FLEET)
    list(APPEND topics fleet fleet_mishaps)
  endif()
  if(CLPROOF_PYTHON)
    list(APPEND topics kernel_tuning python python_books python_columns python_process)
  endif()
  if(CLPROOF_VIEWER)
    list(APPEND topics viewer)
  endif()
endif()
foreach(topic IN LISTS topics)
  clproof_test(${topic} ${Python_EXECUTABLE} -m pytest -q tests/command/test_${topic}.py)
endforeach()

if(CLPROOF_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_executable(fuzz_readers EXCLUDE_FROM_ALL fuzz/readers.cpp)
  target_include_directories(fuzz_readers PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  clproof_uses(fuzz_readers ${modules})
  target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer)
endif()
