cmake_minimum_required(VERSION 3.22)
project(Earshot VERSION 0.1.0 DESCRIPTION "A perception server for multiplayer games" LANGUAGES C CXX)

option(EARSHOT_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(EARSHOT_SANITIZE "Build with AddressSanitizer and UBSan" OFF)

include(tools/cmake/Compiler.cmake)
include(tools/cmake/Layers.cmake)
find_package(PkgConfig REQUIRED)

add_subdirectory(proto)
add_subdirectory(client-sdk)
add_subdirectory(server)
add_subdirectory(tools)
if(EARSHOT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
