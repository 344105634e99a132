add_library(clproof_public INTERFACE)
target_include_directories(clproof_public INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(clproof_public INTERFACE cxx_std_20)
target_link_libraries(clproof_public INTERFACE OpenCL::OpenCL Threads::Threads)

# Gives a target every .cpp file under the current folder.
function(clproof_sources target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  target_sources(${target} PRIVATE ${sources})
endfunction()

# Makes a file such as kernels/price.cl the string `price_cl` in "<folder>/price.cl.hpp".
function(clproof_embed file folder)
  cmake_path(GET file FILENAME name)
  string(MAKE_C_IDENTIFIER ${name} identifier)
  file(READ ${file} text)
  file(CONFIGURE OUTPUT ${folder}/${name}.hpp @ONLY CONTENT [[
#pragma once
#include <string_view>
namespace clproof {
constexpr std::string_view @identifier@ = R"kernel(@text@)kernel";
}
]])
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
endfunction()

# Makes the current folder the library clproof_<name>, with its .cl and .css files and EMBEDS
# embedded. Its headers are included as "<name>/header.hpp", and only by targets that name it in
# USES: its include root holds nothing else, and USES is not passed on.
function(clproof_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "EMBEDS;USES;LINKS")
  set(root ${CMAKE_CURRENT_BINARY_DIR}/include)
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${name} SYMBOLIC)
  file(GLOB_RECURSE embedded CONFIGURE_DEPENDS *.cl *.css)
  foreach(file IN LISTS embedded arg_EMBEDS)
    clproof_embed(${file} ${root})
  endforeach()

  add_library(clproof_${name} STATIC)
  clproof_sources(clproof_${name})
  target_include_directories(clproof_${name} PUBLIC ${root})
  target_link_libraries(clproof_${name} PUBLIC clproof_public ${arg_LINKS})
  clproof_uses(clproof_${name} ${arg_USES})
endfunction()

# A product may use core and harness, and never another product: it cannot include one's headers.
function(clproof_product name)
  if("USES" IN_LIST ARGN)
    message(FATAL_ERROR "${name} may use only core and harness; move what it needs into those")
  endif()
  clproof_module(${name} USES core harness ${ARGN})
endfunction()

# Lets a target include and link the modules that follow.
function(clproof_uses target)
  list(TRANSFORM ARGN PREPEND clproof_)
  target_link_libraries(${target} PRIVATE ${ARGN})
endfunction()
