# The install component `programs`. No file in it names the prefix, so the installed folder can be moved.
include(GNUInstallDirs)
set(deploy ${PROJECT_SOURCE_DIR}/deploy)

# They share a folder because the server looks beside itself for `earshot`, which imports its meshes.
install(TARGETS earshot-server earshot_cli earshot-bots RUNTIME COMPONENT programs)

if(WIN32)
  return()
endif()

# systemd looks in lib/ on every system, whatever the libraries' folder is called.
install(FILES ${deploy}/systemd/earshot@.service DESTINATION lib/systemd/system COMPONENT programs)
install(FILES ${deploy}/systemd/sysusers.conf DESTINATION lib/sysusers.d RENAME earshot.conf COMPONENT programs)
install(FILES ${deploy}/systemd/match.json ${deploy}/prometheus/alerts.yml
  DESTINATION ${CMAKE_INSTALL_DATADIR}/earshot COMPONENT programs)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/earshot RENAME copyright
  COMPONENT programs)
