find_package(GTest REQUIRED)
find_package(Python REQUIRED COMPONENTS Interpreter)

add_library(fault_layer MODULE faults/calls.cpp faults/hardware.cpp faults/layer.cpp)
set_target_properties(fault_layer PROPERTIES CXX_VISIBILITY_PRESET default)
target_link_libraries(fault_layer PRIVATE clproof_public)

add_executable(broken_worker faults/broken_worker.cpp)
clproof_uses(broken_worker core harness)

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

# Each folder's .cpp files test the library, and each of its test_*.py files tests a program.
set(folders core harness ${products} report fuzz whole)
foreach(folder IN ITEMS fleet python viewer)
  string(TOUPPER CLPROOF_${folder} option)
  if(${option})
    list(APPEND folders ${folder})
  endif()
endforeach()
set(modules core harness ${products} report)
set(sanitized_topics arguments books locations workers)
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(sources)
    set(target ${folder}_tests)
    add_executable(${target} ${sources})
    # Optimising the tests' own code would take longer than they run.
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O0>)
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    if(folder IN_LIST products)
      clproof_uses(${target} core harness ${folder})
    else()
      clproof_uses(${target} ${modules})
    endif()
    target_link_libraries(${target} PRIVATE GTest::gmock_main)
    clproof_test(${target} ${target} --gtest_brief=1)
  endif()
  file(GLOB scripts CONFIGURE_DEPENDS ${folder}/test_*.py)
  foreach(script IN LISTS scripts)
    string(REGEX REPLACE ".*/test_(.*)[.]py" "\\1" topic ${script})
    if(NOT CLPROOF_SANITIZE OR topic IN_LIST sanitized_topics)
      clproof_test(${folder}/${topic} ${Python_EXECUTABLE} -m pytest -q ${script})
    endif()
  endforeach()
endforeach()
target_compile_definitions(harness_tests PRIVATE BROKEN_WORKER="$<TARGET_FILE:broken_worker>")
add_dependencies(harness_tests broken_worker)

if(CLPROOF_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_executable(fuzz_readers EXCLUDE_FROM_ALL fuzz/readers.cpp)
  target_include_directories(fuzz_readers PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  clproof_uses(fuzz_readers ${modules})
  target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer)
endif()
