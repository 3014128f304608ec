include_directories(${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)

# One library per stage, made of every C file in the stage's folder.
function(add_stage name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.c)
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

# Sets a variable to the inside of a C string literal that holds a C file, without its comments. Of a header
# it takes the part between the include guards.
function(read_as_literal variable path)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} text)
  string(REGEX REPLACE ".*#define GPCC_RUNTIME_H\n+(.*)#endif.*" "\\1" text "${text}")
  string(REGEX REPLACE " */\\*[^*]*\\*+([^/*][^*]*\\*+)*/" "" text "${text}")
  string(REGEX REPLACE "([\\\"])" "\\\\\\1" text "${text}")
  string(REGEX REPLACE "\n+" "\\\\n\"\n    \"" text "${text}")
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

add_stage(support)
read_as_literal(runtime_declarations ${PROJECT_SOURCE_DIR}/include/gpcc/runtime.h)
read_as_literal(supplied_source ${CMAKE_CURRENT_SOURCE_DIR}/analysis/supplied_functions.inc)
configure_file(support/embedded.c.in embedded.c @ONLY)
target_sources(support PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded.c)
add_stage(ir support)
add_subdirectory(frontend)
add_subdirectory(emit)

# The stages between the front end and the printers.
find_path(ISL_INCLUDE_DIR isl/ctx.h REQUIRED)
find_library(ISL_LIBRARY isl REQUIRED)
file(GLOB_RECURSE translate_sources CONFIGURE_DEPENDS analysis/*.c schedule/*.c transform/*.c emit/glue/*.c)
add_library(translate STATIC translate.c ${translate_sources})
target_include_directories(translate SYSTEM PUBLIC ${ISL_INCLUDE_DIR})
target_link_libraries(translate PUBLIC emit frontend ir ${ISL_LIBRARY} m)

add_subdirectory(driver)
