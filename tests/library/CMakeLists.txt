add_executable(library_example ${PROJECT_SOURCE_DIR}/sdk/c/example.c)
target_link_libraries(library_example PRIVATE Busbar::c)
target_compile_options(library_example PRIVATE -pedantic)
set_target_properties(library_example PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF LINKER_LANGUAGE CXX
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME library.example COMMAND library_example)
set_tests_properties(library.example PROPERTIES PASS_REGULAR_EXPRESSION
  "^the generator gave 120, and the furnaces took 40 and 80
the generator gave 60, and the furnaces took 20 and 40
its island lacks 60.000 energy a tick
$")

# Other builds have assertions and sanitizers.
if(CMAKE_BUILD_TYPE STREQUAL "Release")
  add_test(NAME library.linking COMMAND /usr/bin/python3 -B -m unittest --verbose linking_test
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(library.linking PROPERTIES ENVIRONMENT BUSBAR_LIBRARY=$<TARGET_FILE:busbar_c>)
endif()
