# Busbar as its users get it. Each NAME_test.py is one test, and support.py reads this environment.
function(busbar_package_test name)
  # Debian's own Python, which sees Debian's modules.
  add_test(NAME package.${name} COMMAND /usr/bin/python3 -B -m unittest --verbose ${name}_test
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(package.${name} PROPERTIES ENVIRONMENT BUSBAR_BUILD_DIR=${PROJECT_BINARY_DIR})
endfunction()

if(CMAKE_BUILD_TYPE STREQUAL "Release")
  busbar_package_test(deb)
  busbar_package_test(library)
endif()
