# What `cmake --install` and CPack put where. docs/install.md lists it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME programs)
install(TARGETS busbar busbar-client busbar-bot)
install(FILES busbar.service DESTINATION lib/systemd/system)
install(FILES busbar.sysusers DESTINATION lib/sysusers.d RENAME busbar.conf)
install(FILES ${PROJECT_SOURCE_DIR}/server/simulation/content/default_pack.toml
  DESTINATION ${CMAKE_INSTALL_DATADIR}/busbar)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/proto/busbar/v1
  DESTINATION ${CMAKE_INSTALL_DATADIR}/busbar/proto/busbar)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/busbar)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE
  DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/busbar RENAME copyright)

# Debian wants an address and a changelog. This address is a placeholder: name your own.
set(maintainer "The Busbar authors <busbar@example.org>")
if(DEFINED ENV{DEBEMAIL})
  set(maintainer "$ENV{DEBFULLNAME} <$ENV{DEBEMAIL}>")
endif()
string(TIMESTAMP package_date "%a, %d %b %Y %H:%M:%S +0000" UTC)
configure_file(changelog.in changelog @ONLY)
execute_process(COMMAND gzip --best --no-name --force ${CMAKE_CURRENT_BINARY_DIR}/changelog)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/changelog.gz DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/busbar)

# Only when asked for: it lies outside the prefix, and would overwrite an admin's settings.
install(FILES busbar.toml DESTINATION /etc/busbar COMPONENT config EXCLUDE_FROM_ALL)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Busbar)
install(TARGETS busbar_exported EXPORT BusbarTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_BINARY_DIR}/include/busbar TYPE INCLUDE)
install(DIRECTORY ${PROJECT_BINARY_DIR}/proto/busbar/v1 DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/busbar
  FILES_MATCHING PATTERN *.pb.h)
install(EXPORT BusbarTargets NAMESPACE Busbar:: DESTINATION ${package_folder})
write_basic_package_version_file(BusbarConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES BusbarConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/BusbarConfigVersion.cmake
  DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME busbar)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "multiplayer server for wire and pipe networks")
set(CPACK_PACKAGE_CONTACT "${maintainer}")
set(CPACK_PACKAGE_DESCRIPTION
  "The server with its browser client, a terminal client, and bots for load tests.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
set(CPACK_COMPONENTS_ALL programs config)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
file(GLOB CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA CONFIGURE_DEPENDS debian/*)
include(CPack)
