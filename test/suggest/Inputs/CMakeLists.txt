cmake_minimum_required(VERSION 3.20)
project(plate C)
add_executable(plate main.c plate.c)
target_compile_definitions(plate PRIVATE SIDE=200)
