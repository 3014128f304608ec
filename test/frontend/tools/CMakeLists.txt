# The program behind the front end's tests. It is not installed.
find_package(Threads REQUIRED)
add_executable(dump-unit dump_unit.c)
target_link_libraries(dump-unit PRIVATE driver frontend Threads::Threads)
set_target_properties(dump-unit PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-tools)
