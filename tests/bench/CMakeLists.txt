find_package(benchmark REQUIRED)

busbar_library(measure . busbar_common)

add_custom_target(benchmarks)

# One folder is one benchmark program, NAME_bench.
function(busbar_bench name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_executable(${name}_bench ${sources})
  target_link_libraries(${name}_bench PRIVATE benchmark::benchmark busbar_baseline busbar_measure ${ARGN})
  set_target_properties(${name}_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
  add_dependencies(benchmarks ${name}_bench)
endfunction()

busbar_bench(building busbar_codec)
busbar_bench(library busbar_c_static)
busbar_bench(solver busbar_simulation)
busbar_bench(tick busbar_simulation)
busbar_bench(topology busbar_simulation)
busbar_bench(server busbar_bot busbar_net busbar_programs nlohmann_json::nlohmann_json
  ${fast_allocator})
target_sources(server_bench PRIVATE ../cluster/cluster.cpp ../cluster/etcd_server.cpp
  ../integration/player.cpp ../integration/process.cpp ../integration/raw_socket.cpp
  ../integration/server.cpp ../integration/socket.cpp)
