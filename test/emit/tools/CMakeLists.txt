# The programs behind the printers' tests. They are not installed.
add_executable(print-kernel print_kernel.c)
target_link_libraries(print-kernel PRIVATE driver backend)

add_executable(run-kernel run_kernel.c)
target_include_directories(run-kernel PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_link_libraries(run-kernel PRIVATE gpcc_runtime m)
