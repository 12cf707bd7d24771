# Each layer uses only those before it.
foreach(folder base level level/nav sim/mind sim/motion sim content recording match http inspector daemon)
  add_subdirectory(${folder})
endforeach()
