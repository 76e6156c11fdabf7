find_package(GTest REQUIRED)
include(GoogleTest)

# One folder is one test program, NAME_test. The arguments after the name are what it links.
function(busbar_test name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_executable(${name}_test ${sources})
  target_link_libraries(${name}_test PRIVATE GTest::gmock_main ${ARGN})
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  gtest_discover_tests(${name}_test TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST)
endfunction()

busbar_library(baseline baseline busbar_common)
busbar_library(world_kit world/kit busbar_world)

busbar_test(common busbar_common)
busbar_test(topology busbar_topology busbar_baseline)
busbar_test(flow busbar_flow Boost::headers)
busbar_test(world busbar_world_kit busbar_storage busbar_baseline)
target_sources(world_test PRIVATE flow/exact_solver.cpp)
busbar_test(net busbar_world_kit busbar_net busbar_client)
busbar_test(client busbar_bot busbar_terminal Boost::headers)
busbar_test(integration busbar_client busbar_programs nlohmann_json::nlohmann_json)

if(BUSBAR_BENCHMARKS)
  add_subdirectory(bench)
endif()
