find_package(GTest REQUIRED)
include(GoogleTest)

# One folder is one test program, NAME_test. The arguments after the name are what it links,
# and those after PROPERTIES are for its tests.
function(busbar_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" PROPERTIES)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_executable(${name}_test ${sources})
  target_link_libraries(${name}_test PRIVATE GTest::gmock_main ${arg_UNPARSED_ARGUMENTS})
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  gtest_discover_tests(${name}_test TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST
    PROPERTIES ${arg_PROPERTIES})
endfunction()

busbar_library(baseline baseline busbar_common absl::flat_hash_map absl::flat_hash_set)
busbar_library(validator validator busbar_simulation)
busbar_library(simulation_kit simulation/kit busbar_storage busbar_validator GTest::gtest)

busbar_test(common busbar_wire)
busbar_test(topology busbar_simulation busbar_baseline)
busbar_test(flow busbar_simulation Boost::headers)
busbar_test(simulation busbar_simulation_kit busbar_baseline)
target_sources(simulation_test PRIVATE flow/exact_solver.cpp)
busbar_test(edits busbar_simulation_kit busbar_world_commands)
busbar_library(library_kit library/kit busbar_c_calls busbar_validator)
busbar_test(library busbar_library_kit)
busbar_test(triggers busbar_simulation_kit busbar_host)
busbar_test(console busbar_console)
busbar_test(net busbar_simulation_kit busbar_net busbar_client)
target_compile_definitions(net_test PRIVATE BUSBAR_DOCS_DIR="${PROJECT_SOURCE_DIR}/docs")
busbar_test(format busbar_simulation_kit busbar_save_format)
target_compile_definitions(format_test PRIVATE BUSBAR_FIXTURES_DIR="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
busbar_library(storage_kit storage/kit busbar_storage GTest::gtest)
busbar_test(storage busbar_storage_kit busbar_simulation_kit)
busbar_test(host busbar_storage_kit busbar_app)
target_compile_definitions(host_test PRIVATE BUSBAR_FIXTURES_DIR="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
busbar_test(app busbar_app busbar_programs)
target_sources(app_test PRIVATE integration/process.cpp integration/server.cpp)
busbar_test(client busbar_bot busbar_terminal Boost::headers)
busbar_test(integration busbar_client busbar_programs nlohmann_json::nlohmann_json)
busbar_test(operations busbar_client busbar_programs nlohmann_json::nlohmann_json
  PROPERTIES FIXTURES_REQUIRED web_packages)
target_sources(operations_test PRIVATE integration/player.cpp integration/process.cpp
  integration/raw_socket.cpp integration/server.cpp integration/socket.cpp)
busbar_test(cluster busbar_client busbar_cluster busbar_programs)
target_sources(cluster_test PRIVATE integration/player.cpp integration/process.cpp
  integration/raw_socket.cpp integration/server.cpp integration/socket.cpp operations/clients.cpp)
target_compile_definitions(cluster_test PRIVATE BUSBAR_FIXTURES_DIR="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")

# These spend their time in the code under test, and compile much faster without optimization.
foreach(name app client cluster common console format host integration net operations storage triggers)
  target_compile_options(${name}_test PRIVATE -O0)
endforeach()

add_subdirectory(fuzz)
add_subdirectory(library)
add_subdirectory(scenarios)
add_subdirectory(recorded)
add_subdirectory(includes)
add_subdirectory(docs)

if(BUSBAR_BENCHMARKS)
  add_subdirectory(bench)
endif()
