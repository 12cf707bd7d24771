set(here ${CMAKE_CURRENT_SOURCE_DIR})
find_program(EARSHOT_PYTHON python3 HINTS /usr/bin)

add_executable(wire_test wire_test.c golden.c)
add_executable(recording_test recording_test.c)
foreach(program wire_test recording_test)
  target_link_libraries(${program} PRIVATE earshot_test_support)
endforeach()
add_executable(stored_save_test stored_save_test.c)
target_link_libraries(stored_save_test PRIVATE earshot_test_support earshot_saving_support PkgConfig::GLIB)

# It sees only its own release's headers, as a game that was built then and is run now. Further arguments are libraries.
function(frozen_program name release)
  add_executable(${name}-${release} ${release}/${name}.c)
  target_include_directories(${name}-${release} PRIVATE ${release}/include)
  target_compile_options(${name}-${release} PRIVATE -w) # a later compiler's warnings could not be mended
  foreach(library IN LISTS ARGN)
    target_link_libraries(${name}-${release} PRIVATE $<TARGET_LINKER_FILE:${library}>)
  endforeach()
  set_target_properties(${name}-${release} PROPERTIES BUILD_RPATH $<TARGET_FILE_DIR:earshot>)
  add_dependencies(${name}-${release} ${ARGN})
endfunction()

file(GLOB games CONFIGURE_DEPENDS */game.c)
foreach(game IN LISTS games)
  cmake_path(GET game PARENT_PATH folder)
  cmake_path(GET folder FILENAME release)

  frozen_program(game ${release} earshot)

  earshot_test(compat/${release}/wire wire_test ${folder})
  earshot_test(compat/${release}/recording recording_test ${folder})
  if(release VERSION_GREATER 0.1.0)
    frozen_program(embedded ${release} earshot_server_shared earshot)
    earshot_test(compat/${release}/save stored_save_test ${folder})
  endif()
  foreach(subject sdk files promises)
    earshot_test(compat/${release}/${subject} ${CMAKE_COMMAND} -E env EARSHOT_BUILD=${PROJECT_BINARY_DIR}
      CC=${CMAKE_C_COMPILER} EARSHOT_RELEASE=${release} ${EARSHOT_PYTHON} -B ${here}/${subject}_test.py)
  endforeach()
endforeach()
