foreach(folder local workload scene audio bots netbench cli)
  add_subdirectory(${folder})
endforeach()
