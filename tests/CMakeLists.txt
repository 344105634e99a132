find_package(GTest REQUIRED)
find_package(Python REQUIRED COMPONENTS Interpreter)

add_library(fault_layer MODULE faults/calls.cpp faults/hardware.cpp faults/layer.cpp)
set_target_properties(fault_layer PROPERTIES CXX_VISIBILITY_PRESET default)
target_link_libraries(fault_layer PRIVATE clproof_public)

add_executable(broken_worker faults/broken_worker.cpp)
clproof_uses(broken_worker core harness)

if(NOT CLPROOF_SANITIZE)
  add_executable(write_study tools/write_study.cpp)
  target_compile_options(write_study PRIVATE -O0)
  clproof_uses(write_study core harness driver kernels)
endif()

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

clproof_test(example own_kernel)

# The folders' .cpp files test the library. They are one program, because each unit's headers take
# longer to compile than its tests do.
set(modules core harness ${products} report)
set(folders ${modules} fuzz whole)
list(TRANSFORM folders APPEND /*.cpp OUTPUT_VARIABLE patterns)
file(GLOB sources CONFIGURE_DEPENDS ${patterns})
add_executable(unit_tests ${sources})
# Optimising the tests' own code would take longer than they run.
target_compile_options(unit_tests PRIVATE $<$<CONFIG:Release>:-O0>)
target_compile_definitions(unit_tests PRIVATE BROKEN_WORKER="$<TARGET_FILE:broken_worker>")
target_include_directories(unit_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(unit_tests PRIVATE GTest::gmock_main)
clproof_uses(unit_tests ${modules})
add_dependencies(unit_tests broken_worker)
clproof_test(unit unit_tests --gtest_brief=1)

# Each test_*.py file tests a program.
foreach(folder IN ITEMS fleet python viewer)
  string(TOUPPER CLPROOF_${folder} option)
  if(${option})
    list(APPEND folders ${folder})
  endif()
endforeach()
list(TRANSFORM folders APPEND /test_*.py OUTPUT_VARIABLE patterns)
file(GLOB scripts CONFIGURE_DEPENDS ${patterns})
foreach(script IN LISTS scripts)
  string(REGEX REPLACE ".*/(.*)/test_(.*)[.]py" "\\1/\\2" name ${script})
  if(NOT CLPROOF_SANITIZE OR name MATCHES "/(arguments|books|locations|workers)$")
    clproof_test(${name} ${Python_EXECUTABLE} -m pytest -q ${script})
  endif()
endforeach()

if(CLPROOF_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_executable(fuzz_readers EXCLUDE_FROM_ALL fuzz/readers.cpp)
  target_include_directories(fuzz_readers PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  clproof_uses(fuzz_readers ${modules})
  target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer)
endif()
