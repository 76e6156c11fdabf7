# Busbar as its users get it. Each NAME_test.py is one test, and support.py reads this environment.
function(busbar_package_test name)
  # Debian's own Python, which sees Debian's modules.
  add_test(NAME package.${name} COMMAND /usr/bin/python3 -B -m unittest --verbose ${name}_test
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(package.${name} PROPERTIES ENVIRONMENT BUSBAR_BUILD_DIR=${PROJECT_BINARY_DIR})
endfunction()

if(CMAKE_BUILD_TYPE STREQUAL "Release")
  busbar_package_test(deb)
  busbar_package_test(example)
  busbar_package_test(library)
  if(EXISTS ${PROJECT_SOURCE_DIR}/.git)
    busbar_package_test(clone)
    # What is not committed yet is not in the cache as the clone has it.
    set_tests_properties(package.clone PROPERTIES TIMEOUT 3600)
  endif()
endif()
