# What the simulation shares with the SDK: the public enums, and the descriptions of commands and events. The rest of
# proto stays out of its sight.
add_library(earshot_schema INTERFACE)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/layers/schema)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/proto/src/schema ${PROJECT_BINARY_DIR}/layers/schema/schema SYMBOLIC)
target_include_directories(earshot_schema INTERFACE ${PROJECT_BINARY_DIR}/layers/schema ${PROJECT_SOURCE_DIR}/proto/include)

# The layers also go into libearshot-server, which shows none of their symbols.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

# Each layer uses only those before it.
foreach(folder base save level level/nav sim/mind sim/motion sim os content recording match http inspector library daemon)
  add_subdirectory(${folder})
endforeach()
