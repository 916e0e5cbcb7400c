# With the SDK:  cmake -S examples/fatigue -B build -DCMAKE_PREFIX_PATH=THE_SDK
cmake_minimum_required(VERSION 3.21)
project(fatigue CXX)

if(NOT TARGET samestep::samestep)
    find_package(samestep REQUIRED)
endif()

samestep_add_module(fatigue game.hpp)

add_executable(fatigue-play play.cpp)
target_link_libraries(fatigue-play PRIVATE fatigue samestep::samestep)

add_executable(fatigue-tools tools.cpp)
target_link_libraries(fatigue-tools PRIVATE fatigue samestep::tools)
