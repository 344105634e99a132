add_library(clproof_public INTERFACE)
target_include_directories(clproof_public INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(clproof_public INTERFACE cxx_std_20)
target_link_libraries(clproof_public INTERFACE OpenCL::OpenCL Threads::Threads)

# Makes the current folder the library clproof_<name>. Its headers are included as
# "<name>/header.hpp", and only by targets that name it: its include root holds nothing else, and
# USES is not passed on.
# Each of EMBEDS, such as kernels/price.cl, becomes the string `price_cl` in "price.cl.hpp".
function(clproof_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;EMBEDS;USES;LINKS")
  set(root ${CMAKE_CURRENT_BINARY_DIR}/include)
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${name} SYMBOLIC)

  foreach(kernel IN LISTS arg_EMBEDS)
    cmake_path(GET kernel FILENAME file)
    string(MAKE_C_IDENTIFIER ${file} identifier)
    file(READ ${kernel} text)
    file(CONFIGURE OUTPUT ${root}/${file}.hpp @ONLY CONTENT [[
#pragma once
#include <string_view>
namespace clproof {
inline constexpr std::string_view @identifier@ = R"kernel(@text@)kernel";
}
]])
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${kernel})
  endforeach()

  add_library(clproof_${name} STATIC ${arg_SOURCES})
  target_include_directories(clproof_${name} PUBLIC ${root})
  list(TRANSFORM arg_USES PREPEND clproof_)
  target_link_libraries(clproof_${name} PUBLIC clproof_public fmt::fmt ${arg_LINKS} PRIVATE ${arg_USES})
endfunction()

# Lets a program include and link the modules that follow.
function(clproof_uses target)
  list(TRANSFORM ARGN PREPEND clproof_)
  target_link_libraries(${target} PRIVATE ${ARGN})
endfunction()
