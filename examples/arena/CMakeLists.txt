# From the top of the repository:  cmake -S examples/arena -B build && cmake --build build
# With -DCMAKE_PREFIX_PATH=THE_SDK it uses the SDK, and needs no Rust.
cmake_minimum_required(VERSION 3.21)
project(arena C CXX)

if(NOT TARGET samestep::samestep)
    find_package(samestep QUIET)
endif()
if(NOT TARGET samestep::samestep)
    set(SAMESTEP_QUIC ON CACHE BOOL "The client joins relays")
    add_subdirectory(../.. samestep)
endif()

samestep_add_module(arena-rules ID arena simulation)

add_executable(arena client.cpp)
target_link_libraries(arena PRIVATE arena-rules samestep::samestep)

add_executable(arena-tools tools.cpp)
target_link_libraries(arena-tools PRIVATE arena-rules samestep::tools)
