# `diagnose` loads this into other programs, which may have any C++ library and any loader. So it
# links neither, and it stays loaded because drivers keep its callbacks.
add_library(clproof-recorder MODULE)
clproof_sources(clproof-recorder)
set_target_properties(clproof-recorder PROPERTIES PREFIX ""
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
target_include_directories(clproof-recorder PRIVATE ${PROJECT_SOURCE_DIR}/include
                           ${PROJECT_SOURCE_DIR}/src)
target_include_directories(clproof-recorder SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS} ${xxhash_INCLUDE_DIRS})
target_compile_definitions(clproof-recorder PRIVATE CL_TARGET_OPENCL_VERSION=300 XXH_INLINE_ALL)
target_link_libraries(clproof-recorder PRIVATE nlohmann_json::nlohmann_json Threads::Threads
                      ${CMAKE_DL_LIBS})
target_link_options(clproof-recorder PRIVATE -static-libstdc++ LINKER:-z,nodelete,--no-undefined
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_dependencies(clproof_cli clproof-recorder)
