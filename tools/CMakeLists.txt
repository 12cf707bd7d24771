foreach(folder local scene audio cli bots)
  add_subdirectory(${folder})
endforeach()
