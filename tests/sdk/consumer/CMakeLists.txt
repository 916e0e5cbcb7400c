# A user's project. The same lines must work with the SDK and from a git URL.
cmake_minimum_required(VERSION 3.21)
project(consumer C CXX)

if(GIT_URL)
    include(FetchContent)
    FetchContent_Declare(samestep GIT_REPOSITORY "${GIT_URL}" GIT_TAG main)
    FetchContent_MakeAvailable(samestep)
else()
    find_package(samestep 0.1 REQUIRED COMPONENTS ${COMPONENTS})
endif()

add_executable(hello examples/hello.cpp)
target_link_libraries(hello PRIVATE samestep::samestep)

add_executable(hello-c examples/hello.c)
target_link_libraries(hello-c PRIVATE samestep::samestep)

add_executable(hello-shared examples/hello.c)
target_link_libraries(hello-shared PRIVATE samestep::shared)
if(WIN32)
    add_custom_command(TARGET hello-shared POST_BUILD COMMAND "${CMAKE_COMMAND}" -E copy
        "$<TARGET_FILE:samestep::shared>" "$<TARGET_FILE_DIR:hello-shared>")
endif()

add_subdirectory(examples/fatigue)

if(LINK_TWO)
    target_link_libraries(hello PRIVATE samestep::tools)
endif()

enable_testing()
foreach(program hello hello-c hello-shared)
    add_test(NAME ${program} COMMAND ${program})
    set_property(TEST ${program} PROPERTY PASS_REGULAR_EXPRESSION "^x 2.493, hash ")
endforeach()
set(scenario "${PROJECT_SOURCE_DIR}/examples/scenarios/forced-march.toml")
add_test(NAME fatigue-play COMMAND fatigue-play "${scenario}" 20)
add_test(NAME fatigue-tools COMMAND fatigue-tools fingerprint "${scenario}")
set_property(TEST fatigue-tools PROPERTY PASS_REGULAR_EXPRESSION "source fatigue = ")
add_test(NAME command COMMAND samestep::command --version)
