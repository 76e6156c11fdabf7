# The libraries, busbar.h, busbar.pc, and the package BusbarC. The package Busbar is the C++ client.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The server's build installs these only when it is asked for this component.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME c_library)
if(NOT PROJECT_IS_TOP_LEVEL)
  set(on_request EXCLUDE_FROM_ALL)
endif()

list(TRANSFORM libraries PREPEND busbar_ OUTPUT_VARIABLE targets)
install(TARGETS ${targets} EXPORT BusbarC ${on_request}
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/busbar.h TYPE INCLUDE ${on_request})
install(FILES example.c ${root}LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/libbusbar
  ${on_request})

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/BusbarC)
install(EXPORT BusbarC NAMESPACE Busbar:: FILE BusbarCConfig.cmake DESTINATION ${package_folder}
  ${on_request})
write_basic_package_version_file(BusbarCConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/BusbarCConfigVersion.cmake DESTINATION ${package_folder}
  ${on_request})

# Its paths start from its own folder, so that an installed tree can be moved.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR
  BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR} OUTPUT_VARIABLE include_from_lib)
list(TRANSFORM runtime PREPEND -l OUTPUT_VARIABLE runtime_flags)
list(JOIN runtime_flags " " runtime_flags)
configure_file(cmake/busbar.pc.in busbar.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/busbar.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig
  ${on_request})
