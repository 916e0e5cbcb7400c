# From the top of the repository:  cmake -S examples/football -B build && cmake --build build
# With -DCMAKE_PREFIX_PATH=THE_SDK it uses the SDK, and needs no Rust.
cmake_minimum_required(VERSION 3.21)
set(CMAKE_BUILD_TYPE Release CACHE STRING "The window draws without a GPU")
project(football C CXX)

if(NOT TARGET samestep::samestep)
    find_package(samestep QUIET)
endif()
if(NOT TARGET samestep::samestep)
    set(SAMESTEP_QUIC ON CACHE BOOL "The window joins relays")
    add_subdirectory(../.. samestep)
endif()

samestep_add_module(football-rules ID football simulation)

add_executable(football-tools tools.cpp)
target_link_libraries(football-tools PRIVATE football-rules samestep::tools)

find_package(SDL2 2.0.18 CONFIG QUIET)
if(SDL2_FOUND)
    add_executable(football window/main.cpp)
    target_link_libraries(football PRIVATE football-rules samestep::samestep SDL2::SDL2)
else()
    message(STATUS "SDL2 2.0.18 or later was not found, so the football game gets no window")
endif()
