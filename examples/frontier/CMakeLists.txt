# From the top of the repository:  cmake -S examples/frontier -B build && cmake --build build
# With -DCMAKE_PREFIX_PATH=THE_SDK it uses the SDK, and needs no Rust.
cmake_minimum_required(VERSION 3.21)
project(frontier C CXX)

if(NOT TARGET samestep::samestep)
    find_package(samestep QUIET)
endif()
if(NOT TARGET samestep::samestep)
    set(SAMESTEP_QUIC ON CACHE BOOL "The window joins relays")
    add_subdirectory(../.. samestep)
endif()

# Only the rules are in the fingerprint. Players may differ in their bots and windows.
samestep_add_module(frontier-rules ID frontier simulation)

add_library(frontier-bot STATIC bot/army.cpp bot/base.cpp bot/bot.cpp bot/survey.cpp)
target_link_libraries(frontier-bot PUBLIC frontier-rules)

add_executable(frontier-tools tools.cpp)
target_link_libraries(frontier-tools PRIVATE frontier-bot frontier-rules samestep::tools)

find_package(SDL2 2.0.18 CONFIG QUIET)
if(SDL2_FOUND)
    file(GLOB window_sources CONFIGURE_DEPENDS window/*.cpp)
    add_executable(frontier ${window_sources})
    target_link_libraries(frontier PRIVATE frontier-bot frontier-rules samestep::samestep SDL2::SDL2)
else()
    message(STATUS "SDL2 2.0.18 or later was not found, so Frontier gets no window")
endif()
