pkg_check_modules(sdl REQUIRED IMPORTED_TARGET sdl2 SDL2_ttf)
find_file(CLPROOF_FONT DejaVuSansMono.ttf REQUIRED
          PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu dejavu-sans-mono-fonts TTF
          DOC "The font of the viewer's help and status")

add_executable(clproof-view background_tasks.cpp captions.cpp finder.cpp layers.cpp main.cpp
                            navigator.cpp painter.cpp pointer.cpp size_prompt.cpp stylist.cpp
                            viewer.cpp window.cpp)
target_compile_definitions(clproof-view PRIVATE CLPROOF_FONT="${CLPROOF_FONT}")
clproof_uses(clproof-view base common mandelbrot measure pictures runtime)
target_link_libraries(clproof-view PRIVATE PkgConfig::sdl)
