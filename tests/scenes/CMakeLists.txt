# Every JSON file below this folder is a scene and a test, but for those in a folder called `worlds`.
file(GLOB_RECURSE scenes CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.json)
list(FILTER scenes EXCLUDE REGEX "(^|/)worlds/")
foreach(scene IN LISTS scenes)
  string(REGEX REPLACE "\\.json$" "" subject ${scene})
  earshot_test(scenes/${subject} earshot_cli run ${CMAKE_CURRENT_SOURCE_DIR}/${scene} --quiet --thorough)
endforeach()
