include(../scripts/embed.cmake)

# The same as busbar_library, for a folder that has folders in it.
function(busbar_library_of_folders name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(busbar_${name} STATIC ${sources})
  target_link_libraries(busbar_${name} PUBLIC ${ARGN})
endfunction()

busbar_library_of_folders(simulation busbar_toml PkgConfig::xxhash)

busbar_embed(busbar_simulation default_pack server/simulation/content/default_pack.toml)
# The topology, the solver and the grammar are units of their own, for programs that need no more.
set_target_properties(busbar_simulation PROPERTIES UNITY_BUILD_MODE GROUP)
get_target_property(sources busbar_simulation SOURCES)
foreach(source ${sources})
  string(REGEX MATCH "simulation/(topology/|flow/|edit_grammar)" folder ${source})
  string(MAKE_C_IDENTIFIER "simulation_${CMAKE_MATCH_1}" group)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
endforeach()

# No program is built from sources whose includes run the wrong way.
file(GLOB_RECURSE checked CONFIGURE_DEPENDS *.?pp ../common/*.?pp ../sdk/*.?pp
  ../client-test/terminal/*.?pp ../client-test/bot/*.?pp)
set(check ${PROJECT_SOURCE_DIR}/scripts/check-includes.cmake)
add_custom_command(OUTPUT includes.checked DEPENDS ${check} ${checked}
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${check}
  COMMAND ${CMAKE_COMMAND} -E touch includes.checked)
add_custom_target(check_includes DEPENDS includes.checked)
add_dependencies(busbar_simulation check_includes)

busbar_library(format format busbar_simulation)
busbar_library(codec codec busbar_format busbar_wire absl::strings zstd::libzstd_shared)
busbar_library(world_commands console/world busbar_simulation nlohmann_json::nlohmann_json)
busbar_library(storage storage busbar_codec absl::btree absl::flat_hash_map SQLiteCpp SQLite::SQLite3)
busbar_embed(busbar_storage save_migrations migrations/save/*.sql)
busbar_embed(busbar_storage journal_migrations migrations/journal/*.sql)
busbar_embed(busbar_storage account_migrations migrations/accounts/*.sql)
busbar_library(host host busbar_storage Boost::headers OpenSSL::Crypto spdlog::spdlog Threads::Threads)
busbar_library(console console busbar_host busbar_world_commands PkgConfig::libedit)
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET GLOBAL prometheus-cpp-core)
busbar_library_of_folders(net busbar_console busbar_web absl::node_hash_map OpenSSL::SSL PkgConfig::prometheus)
busbar_library_of_folders(cluster busbar_net busbar_peer_protocol)
# Beast takes long to compile, so a change elsewhere in a folder must not rebuild it. Each file that
# includes it belongs here, since they share its templates and must agree on the definition.
set_source_files_properties(net/transport/http.cpp cluster/etcd/http_post.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS BOOST_BEAST_USE_STD_STRING_VIEW)
busbar_library(app app busbar_cluster)
busbar_embed(busbar_app demo server/app/demo.busbar)

add_executable(busbar main.cpp)
target_link_libraries(busbar PRIVATE busbar_app CLI11::CLI11 ${fast_allocator})
set_source_files_properties(main.cpp net/session/admission.cpp PROPERTIES
  COMPILE_DEFINITIONS BUSBAR_VERSION="${PROJECT_VERSION}")
