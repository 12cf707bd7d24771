# The install component `sdk`. No file in it names the prefix, so the installed folder can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Earshot)

install(TARGETS ${libraries} EXPORT EarshotTargets
  RUNTIME COMPONENT sdk LIBRARY COMPONENT sdk ARCHIVE COMPONENT sdk
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/earshot COMPONENT sdk)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/earshot-sdk RENAME copyright
  COMPONENT sdk)
if(WIN32)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/earshot.def TYPE LIB COMPONENT sdk)
endif()

# What a game has to link besides libearshot.a.
set(static_needs)
set(static_flags)
foreach(name enet sodium)
  if(NOT earshot_${name} IN_LIST EARSHOT_PRIVATE_COPIES)
    get_target_property(file earshot_${name} IMPORTED_LOCATION)
    cmake_path(GET file PARENT_PATH folder)
    if(NOT folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
      string(APPEND static_flags "-L${folder} ")
    endif()
    string(APPEND static_flags "-l${name} ")
    list(APPEND static_needs ${name})
  endif()
endforeach()

configure_file(EarshotConfig.cmake.in EarshotConfig.cmake @ONLY)
write_basic_package_version_file(EarshotConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT EarshotTargets NAMESPACE Earshot:: DESTINATION ${package_folder} COMPONENT sdk)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/EarshotConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/EarshotConfigVersion.cmake
  DESTINATION ${package_folder} COMPONENT sdk)

file(RELATIVE_PATH prefix_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH includes_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(earshot.pc.in earshot.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/earshot.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT sdk)
