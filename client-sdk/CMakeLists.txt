# libearshot, for games. The project's own tools and tests link the same code, with its insides showing, as earshot_sdk.
include(${PROJECT_SOURCE_DIR}/tools/cmake/SdkLibraries.cmake)
set(include_folders ${CMAKE_CURRENT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/proto/include)

file(GLOB sources CONFIGURE_DEPENDS src/*.c src/mix/*.c)
earshot_sdk_code(earshot_sdk ${sources})
target_include_directories(earshot_sdk PUBLIC ${include_folders} PRIVATE src)
target_link_libraries(earshot_sdk PRIVATE earshot_proto earshot_enet ${EARSHOT_SYSTEM_LIBRARIES})
set_property(GLOBAL APPEND PROPERTY EARSHOT_LAYERS earshot_sdk)

file(GLOB headers CONFIGURE_DEPENDS include/earshot/*.h ${PROJECT_SOURCE_DIR}/proto/include/earshot/*.h)
set(objects $<TARGET_OBJECTS:earshot_sdk> $<TARGET_OBJECTS:earshot_proto>)
set(libraries earshot)
earshot_shared_library(earshot earshot "${objects}" "${headers}")
set_target_properties(earshot PROPERTIES LINKER_LANGUAGE C)
target_link_libraries(earshot PRIVATE earshot_enet earshot_sodium ${EARSHOT_SYSTEM_LIBRARIES})
if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  list(APPEND libraries earshot_static)
  earshot_static_library(earshot_static earshot "${objects}" "${headers}" earshot_sdk earshot_proto)
endif()
foreach(library IN LISTS libraries)
  add_library(Earshot::${library} ALIAS ${library})
  target_include_directories(${library} INTERFACE "$<BUILD_INTERFACE:${include_folders}>")
  set_target_properties(${library} PROPERTIES DEBUG_POSTFIX "") # earshot.pc and the bindings know one name
endforeach()

if(EARSHOT_INSTALL)
  include(${PROJECT_SOURCE_DIR}/tools/cmake/SdkInstall.cmake)
elseif(NOT PROJECT_IS_TOP_LEVEL)
  set_target_properties(${libraries} PROPERTIES EXCLUDE_FROM_ALL ON) # a game builds the one that it links
endif()

if(NOT EARSHOT_SDK_ONLY)
  # All that the manual uses of the SDK, for tools/run.
  add_custom_target(earshot_sdk_and_examples DEPENDS earshot earshot_static)
  if(MINGW) # which has no threads.h
    file(CONFIGURE OUTPUT mingw/threads.h CONTENT "#include <time.h>\n#define thrd_sleep nanosleep\n")
  endif()
  file(GLOB examples CONFIGURE_DEPENDS examples/*.c)
  foreach(source IN LISTS examples)
    cmake_path(GET source STEM example)
    add_executable(earshot-example-${example} ${source})
    target_link_libraries(earshot-example-${example} PRIVATE Earshot::earshot)
    target_include_directories(earshot-example-${example} PRIVATE $<$<BOOL:${MINGW}>:${CMAKE_CURRENT_BINARY_DIR}/mingw>)
    add_dependencies(earshot_sdk_and_examples earshot-example-${example})
  endforeach()
endif()
