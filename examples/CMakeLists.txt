add_executable(own_kernel own_kernel.cpp)
target_link_libraries(own_kernel PRIVATE clproof::clproof)
