cmake_minimum_required(VERSION 3.25)
project(Busbar VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "A multiplayer server for wire and pipe networks")

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
# g++ 12 sees uninitialised reads, that are none, in Abseil's containers and std::optional.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
if(CMAKE_UNITY_BUILD)
  # Both would fire between files that are apart in other builds.
  add_compile_options(-Wno-shadow $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
endif()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_compile_options(-mpopcnt) # Bitboards count bits all the time.
endif()

# One folder is one library, busbar_NAME. The arguments after the folder are what it links.
function(busbar_library name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(busbar_${name} STATIC ${sources})
  target_link_libraries(busbar_${name} PUBLIC ${ARGN})
endfunction()

# The client library, which is all that a project gets that includes this one.
find_package(Threads REQUIRED)
if(PROJECT_IS_TOP_LEVEL)
  find_package(Boost 1.81 REQUIRED)
else()
  find_package(Boost 1.74 REQUIRED)
endif()
find_package(OpenSSL REQUIRED)
find_package(Protobuf REQUIRED)
find_package(absl REQUIRED)
find_package(fmt REQUIRED)

add_subdirectory(proto)
add_subdirectory(common)
add_subdirectory(sdk/cpp)
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

option(BUSBAR_TESTS "Build the tests" ON)
option(BUSBAR_BENCHMARKS "Build the benchmarks, with the tests" ON)
option(BUSBAR_FUZZERS "Link the fuzzers, with the tests; it takes clang" OFF)
if(BUSBAR_TESTS)
  enable_testing()
endif()

find_package(PkgConfig REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(SQLiteCpp REQUIRED)
find_package(CLI11 REQUIRED)
find_package(mimalloc REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(zstd REQUIRED)
pkg_check_modules(libedit REQUIRED IMPORTED_TARGET libedit)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

# For programs whose threads free each other's memory, which glibc does slowly. The sanitizers
# bring their own allocator.
set(fast_allocator $<$<CONFIG:Release>:mimalloc>)

add_library(busbar_toml STATIC common/toml_field.cpp)
target_link_libraries(busbar_toml PUBLIC busbar_common tomlplusplus::tomlplusplus)

add_subdirectory(sdk/typescript)
add_subdirectory(client-test/web)
add_subdirectory(server)
add_subdirectory(sdk/c)
add_subdirectory(client-test)
add_subdirectory(scripts/packaging)
if(BUSBAR_TESTS)
  add_subdirectory(tests)
  add_subdirectory(tests/package)
endif()
