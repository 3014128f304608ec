cmake_minimum_required(VERSION 3.20)
project(gpcc VERSION 0.1.0 DESCRIPTION "C compiler that runs marked loops on a GPU" LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()
add_compile_options(-Wall -Wextra -Werror -Wstrict-prototypes -Wmissing-prototypes)
add_compile_definitions(_GNU_SOURCE)

include(cmake/cuda.cmake)
include(cmake/sanitizers.cmake)

# The build folder is laid out like an installation, so gpcc finds its parts the same way in both.
add_subdirectory(translator)
add_subdirectory(runtime)
set_target_properties(gpcc_runtime PROPERTIES OUTPUT_NAME gpcc ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
configure_file(runtime/devices/sim/shim.h share/gpcc/shim.h COPYONLY)
configure_file(include/gpcc/runtime.h include/gpcc/runtime.h COPYONLY)

include(cmake/install.cmake)
