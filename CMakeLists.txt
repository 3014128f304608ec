cmake_minimum_required(VERSION 3.20)
project(gpcc VERSION 0.1.0 LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()
add_compile_options(-Wall -Wextra -Werror -Wstrict-prototypes -Wmissing-prototypes)
add_compile_definitions(_GNU_SOURCE)

add_subdirectory(translator)
