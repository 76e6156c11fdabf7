busbar_library(bot bot busbar_client)
target_link_libraries(busbar_bot PRIVATE Boost::headers)
add_executable(busbar-bot bot_main.cpp)
target_link_libraries(busbar-bot PRIVATE busbar_bot CLI11::CLI11 ${fast_allocator})

busbar_library(terminal terminal busbar_client)
target_link_libraries(busbar_terminal PRIVATE busbar_simulation PkgConfig::libedit)
add_executable(busbar-client client_main.cpp)
target_link_libraries(busbar-client PRIVATE busbar_terminal CLI11::CLI11)

# Tests that run the programs link this, to have them built and to find them.
add_library(busbar_programs INTERFACE)
add_dependencies(busbar_programs busbar busbar-bot busbar-client)
target_compile_definitions(busbar_programs INTERFACE
  BUSBAR_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" BUSBAR_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
