find_program(NPM_EXECUTABLE npm REQUIRED)

# The package is the same in every build, so one is enough to test it.
if(BUSBAR_TESTS AND CMAKE_BUILD_TYPE STREQUAL "Release")
  add_test(NAME typescript.packages COMMAND ${NPM_EXECUTABLE} ci --ignore-scripts --prefer-offline
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(typescript.packages PROPERTIES FIXTURES_SETUP typescript_packages)

  add_test(NAME typescript.sdk
    COMMAND ${NPM_EXECUTABLE} test -- --output ${CMAKE_CURRENT_BINARY_DIR}/results
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(typescript.sdk PROPERTIES FIXTURES_REQUIRED typescript_packages
    ENVIRONMENT BUSBAR_PROGRAM=$<TARGET_FILE:busbar>)
endif()
