clproof_product(kernels EMBEDS ${CMAKE_CURRENT_SOURCE_DIR}/sanitizer/runtime/protocol.hpp
                LINKS PkgConfig::mpfr)
file(RELATIVE_PATH programs ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_BINDIR})
target_compile_definitions(clproof_kernels PRIVATE CLPROOF_PROGRAMS_FROM_LIBRARY="${programs}")
