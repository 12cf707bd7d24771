# A game's project, which gets Earshot by the ROUTE that it is given.
cmake_minimum_required(VERSION 3.22)
project(Game LANGUAGES C)

# Settings that games have, and that must neither break the SDK nor be changed by it.
set(CMAKE_C_STANDARD 99)
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/plugins)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_compile_options(-ffast-math -Wall -Wextra -Wpedantic -Wconversion -Werror)

if(ROUTE STREQUAL find_package)
  find_package(Earshot 0.1 REQUIRED)
elseif(ROUTE STREQUAL add_subdirectory)
  add_subdirectory(${FROM} earshot)
elseif(ROUTE STREQUAL FetchContent)
  include(FetchContent)
  FetchContent_Declare(Earshot GIT_REPOSITORY ${FROM} GIT_TAG main)
  FetchContent_MakeAvailable(Earshot)
endif()

add_executable(game main.c play.c)
target_link_libraries(game PRIVATE Earshot::earshot)
install(TARGETS game)
if(TARGET Earshot::earshot_static)
  add_executable(game_static main.c play.c)
  target_link_libraries(game_static PRIVATE Earshot::earshot_static)
endif()
