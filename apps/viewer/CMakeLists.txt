pkg_check_modules(sdl REQUIRED IMPORTED_TARGET sdl2 SDL2_ttf)
find_file(CLPROOF_FONT DejaVuSansMono.ttf REQUIRED
          PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu dejavu-sans-mono-fonts TTF
          DOC "The font of the viewer's help and status")

add_executable(clproof-view)
clproof_sources(clproof-view)
target_compile_definitions(clproof-view PRIVATE CLPROOF_FONT="${CLPROOF_FONT}")
clproof_uses(clproof-view core harness mandelbrot common pictures)
target_link_libraries(clproof-view PRIVATE PkgConfig::sdl)
