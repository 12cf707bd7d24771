foreach(folder local workload scene audio cli bots)
  add_subdirectory(${folder})
endforeach()
