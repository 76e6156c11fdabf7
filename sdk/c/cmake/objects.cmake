# All of the library's code as one target, busbar_c_calls, for a build that has no server.
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
  set(CMAKE_CXX_FLAGS_RELEASE -O2)
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${root} ${root}server/simulation/*.cpp
  ${root}server/format/*.cpp ${root}server/console/world/*.cpp ${root}sdk/c/src/*.cpp)
list(APPEND sources common/amount.cpp common/arguments.cpp common/text.cpp common/toml_field.cpp)
add_library(busbar_c_calls OBJECT)
set_target_properties(busbar_c_calls PROPERTIES
  CXX_STANDARD 23 CXX_SCAN_FOR_MODULES OFF UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
# The units are those of the server's build, since files of different units may use the same names.
foreach(source ${sources})
  string(REGEX MATCH "simulation/(topology/|flow/|edit_grammar)?|format/|console/|sdk/|common/(toml)?"
    unit ${source})
  string(MAKE_C_IDENTIFIER ${unit} unit)
  target_sources(busbar_c_calls PRIVATE ${root}${source})
  set_source_files_properties(${root}${source} PROPERTIES UNITY_GROUP ${unit})
endforeach()

include(${root}scripts/embed.cmake)
busbar_embed(busbar_c_calls default_pack server/simulation/content/default_pack.toml)
target_include_directories(busbar_c_calls PRIVATE ${root})
# An assertion would end the game, even if that is a debug build.
target_compile_definitions(busbar_c_calls PRIVATE NDEBUG TOML_HEADER_ONLY=0)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  target_compile_options(busbar_c_calls PRIVATE -mpopcnt)
endif()
if(MINGW)
  # By Microsoft's rules a Block would take 6 bytes. No struct of busbar.h has a bit field.
  target_compile_options(busbar_c_calls PRIVATE -mno-ms-bitfields)
endif()

# These headers suit any platform, but those of this machine's C library lie beside them. So a
# cross compiler sees them through links.
set(links ${PROJECT_BINARY_DIR}/headers)
file(MAKE_DIRECTORY ${links})
foreach(header boost/unordered/unordered_flat_map.hpp fmt/format.h nlohmann/json.hpp
    protozero/pbf_reader.hpp toml++/toml.h xxhash.h)
  string(REGEX MATCH "^[^/]+" entry ${header})
  string(REGEX MATCH "^[a-z]+" library ${header})
  string(TOUPPER BUSBAR_${library}_INCLUDE_DIR folder)
  find_path(${folder} ${header} PATHS /usr/include REQUIRED NO_CMAKE_FIND_ROOT_PATH)
  if(CMAKE_CROSSCOMPILING)
    file(CREATE_LINK ${${folder}}/${entry} ${links}/${entry} SYMBOLIC)
    set(${folder} ${links})
  endif()
  target_include_directories(busbar_c_calls SYSTEM PRIVATE ${${folder}})
endforeach()
