foreach(folder local workload scene audio map bots netbench cli)
  add_subdirectory(${folder})
endforeach()
