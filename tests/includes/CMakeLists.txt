# Each test gives the build's check of includes a small tree with one fault, as FILE HEADER pairs.
function(busbar_include_test name complaint)
  set(root ${CMAKE_CURRENT_BINARY_DIR}/${name})
  while(ARGN)
    list(POP_FRONT ARGN file header)
    file(WRITE ${root}/server/${file} "#include \"${header}\"\n")
  endwhile()
  add_test(NAME includes.${name}
    COMMAND ${CMAKE_COMMAND} -DROOT=${root} -P ${PROJECT_SOURCE_DIR}/scripts/check-includes.cmake)
  set_tests_properties(includes.${name} PROPERTIES PASS_REGULAR_EXPRESSION ${complaint})
endfunction()

busbar_include_test(private_header "private" host/a.cpp server/simulation/state/world.hpp)
busbar_include_test(later_folder "after" simulation/grid/a.cpp server/simulation/tick/tick.hpp)
busbar_include_test(public_header_looks_inside "after"
  simulation/a.hpp server/simulation/state/world.hpp)
busbar_include_test(threads "output" simulation/tick/a.cpp thread)
busbar_include_test(compression "games" format/a.cpp zstd.h)
busbar_include_test(circle "circle"
  simulation/grid/a.cpp server/simulation/grid/b.hpp
  simulation/grid/b.cpp server/simulation/grid/a.hpp)
