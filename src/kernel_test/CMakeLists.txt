clproof_module(kernel_test
  SOURCES command.cpp kernel_test.cpp
  USES base npy runtime
  LINKS nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus ${CMAKE_DL_LIBS})
file(RELATIVE_PATH programs ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_BINDIR})
target_compile_definitions(clproof_kernel_test PRIVATE CLPROOF_PROGRAMS_FROM_LIBRARY="${programs}")
