cmake_minimum_required(VERSION 3.21)
project(game CXX)
# With MSVC, the tools archive needs this runtime in every configuration.
set(CMAKE_MSVC_RUNTIME_LIBRARY MultiThreadedDLL)

set(SAMESTEP_GIT_URL "" CACHE STRING "Build Samestep from this repository, not from the SDK")
set(SAMESTEP_GIT_TAG main CACHE STRING "The commit, tag or branch to build")
if(SAMESTEP_GIT_URL)
    include(FetchContent)
    FetchContent_Declare(samestep GIT_REPOSITORY "${SAMESTEP_GIT_URL}" GIT_TAG "${SAMESTEP_GIT_TAG}")
    FetchContent_MakeAvailable(samestep)
else()
    find_package(samestep REQUIRED)
endif()

# A digest of this folder joins the fingerprint, so a peer with other code is refused.
samestep_add_module(simulation ID game simulation)

# What players get.
add_executable(game main.cpp)
target_link_libraries(game PRIVATE simulation samestep::samestep)

# The `samestep` command line, for this game: run, check, replay and the rest.
add_executable(game-tools tools.cpp)
target_link_libraries(game-tools PRIVATE simulation samestep::tools)

enable_testing()
add_test(NAME determinism COMMAND game-tools check "${PROJECT_SOURCE_DIR}/scenario.toml")
add_test(NAME lint COMMAND game-tools lint "${PROJECT_SOURCE_DIR}/simulation")
