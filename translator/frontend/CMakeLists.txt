find_package(FLEX REQUIRED)
find_package(BISON 3.6 REQUIRED)
find_path(LIBCLANG_INCLUDE_DIR clang-c/Index.h HINTS /usr/lib/llvm-19/include REQUIRED)
find_library(LIBCLANG_LIBRARY NAMES clang-19 clang HINTS /usr/lib/llvm-19/lib REQUIRED)

set(generated ${CMAKE_CURRENT_BINARY_DIR})
bison_target(grammar directive_grammar.y ${generated}/directive_grammar.c
             DEFINES_FILE ${generated}/directive_grammar.h)
flex_target(scanner directive_scanner.l ${generated}/directive_scanner.c
            DEFINES_FILE ${generated}/directive_scanner.h)
add_flex_bison_dependency(scanner grammar)
# Bison counts errors in a variable that a pure parser never reads.
set_source_files_properties(${BISON_grammar_OUTPUT_SOURCE} PROPERTIES COMPILE_OPTIONS -Wno-unused-but-set-variable)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(frontend STATIC ${sources} ${BISON_grammar_OUTPUTS} ${FLEX_scanner_OUTPUTS} ${FLEX_scanner_OUTPUT_HEADER})
target_include_directories(frontend SYSTEM PRIVATE ${LIBCLANG_INCLUDE_DIR} ${generated})
target_link_libraries(frontend PUBLIC ir PRIVATE ${LIBCLANG_LIBRARY} m)

add_subdirectory(${PROJECT_SOURCE_DIR}/test/frontend/tools test-tools)
