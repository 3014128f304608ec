include_directories(${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)

# One library per stage, made of every C file in the stage's folder.
function(add_stage name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.c)
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

# Defines runtime_declarations: gpcc/runtime.h between its include guards, without the comments.
function(embed_runtime_declarations target)
  set(header ${PROJECT_SOURCE_DIR}/include/gpcc/runtime.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(READ ${header} text)
  string(REGEX REPLACE ".*#define GPCC_RUNTIME_H\n+(.*)#endif.*" "\\1" text "${text}")
  string(REGEX REPLACE " */\\*[^*]*\\*+([^/*][^*]*\\*+)*/" "" text "${text}")
  string(REGEX REPLACE "([\\\"])" "\\\\\\1" text "${text}")
  string(REGEX REPLACE "\n+" "\\\\n\"\n    \"" runtime_declarations "${text}")
  configure_file(support/embedded.c.in embedded.c @ONLY)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded.c)
endfunction()

add_stage(support)
embed_runtime_declarations(support)
add_stage(ir support)
add_subdirectory(frontend)
add_subdirectory(emit)

# The stages between the front end and the printers.
find_path(ISL_INCLUDE_DIR isl/ctx.h REQUIRED)
find_library(ISL_LIBRARY isl REQUIRED)
file(GLOB_RECURSE translate_sources CONFIGURE_DEPENDS analysis/*.c transform/*.c emit/glue/*.c)
add_library(translate STATIC translate.c ${translate_sources})
target_include_directories(translate SYSTEM PUBLIC ${ISL_INCLUDE_DIR})
target_link_libraries(translate PUBLIC emit frontend ir ${ISL_LIBRARY} m)

add_subdirectory(driver)
