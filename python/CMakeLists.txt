find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core NOMINSIZE NB_SUPPRESS_WARNINGS)
clproof_sources(_core)
clproof_uses(_core core harness ${products} report)
set_target_properties(nanobind-static PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(nanobind-static PRIVATE -w)

if(SKBUILD)
  # Workers are processes of the command, because a driver's crash must not take the interpreter with it.
  install(TARGETS _core clproof_cli clproof-recorder DESTINATION clproof)
  install(PROGRAMS launcher.py RENAME clproof DESTINATION ${SKBUILD_SCRIPTS_DIR})
  install(DIRECTORY ../docs ../examples DESTINATION ${SKBUILD_DATA_DIR}/share/doc/clproof
          PATTERN __pycache__ EXCLUDE)
else()
  # The package as pip would lay it out, for the tests.
  set(package ${CMAKE_CURRENT_BINARY_DIR}/clproof)
  set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
  file(MAKE_DIRECTORY ${package})
  file(GLOB sources CONFIGURE_DEPENDS clproof/*.py)
  foreach(source IN LISTS sources ITEMS ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/clproof)
    cmake_path(GET source FILENAME name)
    file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC)
  endforeach()
endif()
