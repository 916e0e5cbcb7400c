# Builds Samestep from source with Cargo, for FetchContent, add_subdirectory or `cmake --install`.
# It gives the same targets as the installed package; see docs/installing.md.
cmake_minimum_required(VERSION 3.21...3.31)

file(STRINGS Cargo.toml version_line REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(samestep VERSION ${version} LANGUAGES C)

option(SAMESTEP_QUIC "Put the QUIC transport in the runtime" OFF)
option(SAMESTEP_INSTALL "Build everything by default, and install it" ${PROJECT_IS_TOP_LEVEL})
set(SAMESTEP_CARGO_PROFILE release CACHE STRING "Cargo's profile: release or dev")
set(SAMESTEP_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds")
set(SAMESTEP_RUST_TARGET "" CACHE STRING "Rust's target triple, if it is not this machine's")

# An IDE that was started from the desktop often lacks Cargo's folder in its PATH.
find_program(SAMESTEP_CARGO cargo HINTS "$ENV{CARGO_HOME}/bin"
    PATHS "$ENV{HOME}/.cargo/bin" "$ENV{USERPROFILE}/.cargo/bin" NO_CMAKE_FIND_ROOT_PATH)
if(NOT SAMESTEP_CARGO)
    message(FATAL_ERROR "Building Samestep from source needs Rust, and cargo was not found. "
        "Install Rust, set SAMESTEP_CARGO, or use the SDK with find_package(samestep).")
endif()
if(CMAKE_CROSSCOMPILING AND NOT SAMESTEP_RUST_TARGET)
    message(FATAL_ERROR "This is a cross build: set SAMESTEP_RUST_TARGET to Rust's target triple.")
endif()

set(triples ${SAMESTEP_RUST_TARGET})
list(LENGTH CMAKE_OSX_ARCHITECTURES processor_count)
if(CMAKE_SYSTEM_NAME STREQUAL "Darwin" AND NOT triples AND processor_count GREATER 1)
    string(REPLACE arm64 aarch64 triples "${CMAKE_OSX_ARCHITECTURES}")
    list(TRANSFORM triples APPEND -apple-darwin)
endif()

include(scripts/cmake/targets.cmake)
include(scripts/cmake/module.cmake)

set(built "${PROJECT_BINARY_DIR}/built")
_samestep_import("${PROJECT_SOURCE_DIR}/include" "${built}" "${built}" GLOBAL)

# Cargo knows what is out of date, so it is asked on every build that needs its files.
function(_samestep_cargo_target name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "CARGO;ARCHIVE;EXPORTS;FILES;FOR")
    set(outputs ${arg_ARCHIVE} ${arg_FILES})
    list(TRANSFORM outputs PREPEND "${built}/")
    set(script "${PROJECT_BINARY_DIR}/${name}.cmake")
    configure_file(scripts/cmake/cargo.cmake.in "${script}" @ONLY)
    if(SAMESTEP_INSTALL)
        set(by_default ALL)
    endif()
    add_custom_target(${name} ${by_default} COMMAND "${CMAKE_COMMAND}" -P "${script}"
        BYPRODUCTS ${outputs} USES_TERMINAL VERBATIM)
    foreach(target IN LISTS arg_FOR)
        add_dependencies(${target} ${name})
    endforeach()
endfunction()

# Built alone, so that no feature of the tools' dependencies reaches players.
set(runtime --package samestep-runtime)
if(SAMESTEP_QUIC)
    list(APPEND runtime --features quic)
endif()
_samestep_cargo_target(samestep_build_runtime CARGO ${runtime}
    ARCHIVE ${samestep_static_file} FILES ${samestep_shared_file} ${samestep_import_file}
    FOR samestep::samestep samestep::shared)

# The patterns are the C++ names `ss::tools::*` and `rust::*`, which samestep/tools.hpp calls.
_samestep_cargo_target(samestep_build_tools
    CARGO --package samestep-tools-bridge --package samestep-tools
    ARCHIVE ${samestep_tools_file} FILES ${samestep_command_file}
    EXPORTS _ZN2ss5tools* _ZN4rust10cxxbridge1* _ZNK4rust10cxxbridge1*
    FOR samestep::tools samestep::command)

if(SAMESTEP_INSTALL)
    include(scripts/cmake/install.cmake)
endif()
